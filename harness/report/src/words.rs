//! Numbers, lists and times as a report writes them.

use itertools::Itertools;

/// As in `12,500`.
pub fn digits(number: usize) -> String {
    let plain = number.to_string();
    plain.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// As in `1 test` or `12,500 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", digits(count), if count == 1 { "" } else { "s" })
}

/// The distinct names, or their number if there are more than `most`.
pub fn listed<'a>(names: impl Iterator<Item = &'a str>, noun: &str, most: usize) -> String {
    let names = names.filter(|name| !name.is_empty()).dedup().unique().collect_vec();
    if names.len() > most { counted(names.len(), noun) } else { names.join(", ") }
}

/// From seconds since 1970.
pub fn utc(seconds: u64) -> String {
    // In eras of 400 years that begin on 1 March, so that the leap day is the last of its year.
    let days = seconds / 86_400 + 719_468;
    let (era, of_era) = (days / 146_097, days % 146_097);
    let years = (of_era - of_era / 1460 + of_era / 36_524 - of_era / 146_096) / 365;
    let of_year = of_era - (365 * years + years / 4 - years / 100);
    let from_march = (5 * of_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, of_year - (153 * from_march + 2) / 5 + 1);
    let year = 400 * era + years + u64::from(month <= 2);
    format!("{year}-{month:02}-{day:02} {:02}:{:02} UTC", seconds / 3600 % 24, seconds / 60 % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_read_as_usual() {
        assert_eq!([0, 999, 1000, 1_234_567].map(digits), ["0", "999", "1,000", "1,234,567"]);
        let times = ["1970-01-01 00:00 UTC", "2000-02-29 23:59 UTC", "2100-03-01 00:00 UTC"];
        assert_eq!([0, 951_868_799, 4_107_542_400].map(utc), times);
    }
}
