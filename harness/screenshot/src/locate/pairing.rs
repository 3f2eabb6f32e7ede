//! Finds the video that a screenshot and a right picture both show, when either may be a whole desktop.

use super::changes::Changes;
use super::rectangles::{is_video, likeliest, rectangles};
use super::template::{CERTAIN, Match, Search, Template};
use crate::grid::ranked;
use crate::placement::Area;
use crate::screenshot::Screenshot;

/// How many rectangles of each picture are searched for in the other.
const SEARCHED: usize = 4;
/// Below the first likeness two rectangles have nothing in common. The second ends the search.
const ALIKE: f32 = 0.4;
const SETTLED: f32 = 0.5;
/// How many pairings are worth judging.
const MOST: usize = 3;

/// Where the video may lie in the right picture, and about where in the screenshot.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub good: Area,
    pub near: Option<Area>,
    /// Whether borders and colours both show that the two hold one picture, whatever its verdict.
    pub is_proved: bool,
}

impl Pairing {
    fn guess(good: Area, near: Option<Area>) -> Self {
        Self { good, near, is_proved: false }
    }
}

/// A rectangle of the right picture, where it matches the screenshot, and the part of it that is the same picture.
struct MatchedArea {
    whole: Pairing,
    common: Pairing,
    likeness: f32,
}

/// Says which of some rectangles of the screenshot, if any, surely holds a rectangle of the right picture.
pub type Proof<'p> = &'p dyn Fn(Area, &[Area]) -> Option<Area>;

/// The likeliest first. `given` is the video's place in the screenshot.
pub fn pairings(good: &Screenshot, screenshot: &Screenshot, given: Option<Area>, proof: Proof) -> Vec<Pairing> {
    let Some(changes) = Changes::between([good, screenshot]) else {
        let found = by_edges(good, screenshot, given, proof, &|_| true);
        // A fault may have left no edges to match.
        return if found.is_empty() { vec![Pairing::guess(good.area(), None)] } else { found };
    };
    let changed = given.map_or_else(|| changes.rectangles(MOST), |area| vec![area]);
    let in_both = |area| Pairing::guess(area, Some(area));
    // Two desktops that fit each other say nothing of a thin line in a video that was not found.
    let whole = || Vec::from_iter((!changes.has_green_line()).then(|| in_both(good.area())));
    let Some(&largest) = changed.first() else { return whole() };
    let in_place = Template::of(good, largest).best_of(screenshot, &[largest]).is_some_and(|it| it.likeness >= CERTAIN);
    // The window may have moved. All that has not changed is the same in both, and must not pass for the video.
    let mut found =
        if in_place { Vec::new() } else { by_edges(good, screenshot, given, proof, &|it| changes.share_in(it) > 0.6) };
    found.extend(changed.into_iter().map(in_both));
    found
}

/// Tries rectangle against rectangle, which is quick. Failing that, the video has plain borders in only one picture.
fn by_edges(
    good: &Screenshot,
    shot: &Screenshot,
    given: Option<Area>,
    proof: Proof,
    may_be: &dyn Fn(Area) -> bool,
) -> Vec<Pairing> {
    let [own, others] = [rectangles(good), given.map_or_else(|| rectangles(shot), |area| vec![area])]
        .map(|areas| areas.into_iter().filter(|&area| may_be(area)).collect::<Vec<_>>());
    let sight = |area: Area, find: &dyn Fn(&Template) -> Option<Match>| {
        let template = Template::of(good, area);
        let Match { placement, likeness } =
            find(&template).filter(|it| it.likeness >= ALIKE && may_be(it.placement.area))?;
        let shares = template.common_part(shot, placement)?;
        let common = Pairing::guess(area.part(shares), Some(placement.part(shares).area));
        Some(MatchedArea { whole: Pairing::guess(area, Some(placement.area)), common, likeness })
    };
    let search = |template: &Template, picture, within, rectangles: &[Area]| {
        template.find(picture, Search::of(within), rectangles).first().copied()
    };
    let search_shot = |area| sight(area, &|it| search(it, shot, given.unwrap_or(shot.area()), &others));
    let search_good = |area: Area| {
        let found = search(&Template::of(shot, area), good, good.area(), &own)?.placement.area.within(good.area());
        is_video(good, found).then(|| sight(found, &|it| search(it, shot, area.part([[-0.03, 1.03]; 2]), &[area])))?
    };
    let mut found: Vec<_> = own.iter().filter_map(|&area| sight(area, &|it| it.best_of(shot, &others))).collect();
    // A part of the right picture may match where the whole would too, if it were not stretched or had plain borders.
    let is_matched = |area| found.iter().any(|it| it.whole.good == area && it.likeness >= SETTLED);
    found.extend(own.first().copied().filter(|&whole| !is_matched(whole)).and_then(search_shot));
    let likeliest = [likeliest(shot, &others), likeliest(good, own.get(1..).unwrap_or_default())];
    for turn in 0..2 * SEARCHED {
        let area = likeliest[turn % 2].get(turn / 2).filter(|_| found.iter().all(|it| it.likeness < SETTLED));
        found.extend(area.and_then(|&area| if turn % 2 == 0 { search_good(area) } else { search_shot(area) }));
    }
    let worths: Vec<_> = found.iter().map(|it| it.likeness * it.common.good.pixels().powf(0.1) as f32).collect();
    let mut kept: Vec<Pairing> = Vec::new();
    for pairing in ranked(&worths).into_iter().flat_map(|index| [found[index].whole, found[index].common]) {
        if kept.len() < MOST
            && is_video(good, pairing.good)
            && kept.iter().all(|it| it.good.overlap(pairing.good) < 0.85)
        {
            kept.push(pairing);
        }
    }
    // A gradient or bars have no slanted edges, and a part of any picture can match better than the whole.
    if let Some((whole, near)) = own.first().and_then(|&whole| Some((whole, proof(whole, &others)?))) {
        kept.retain(|it| it.good.overlap(whole) < 0.97);
        kept.insert(0, Pairing { good: whole, near: Some(near), is_proved: true });
    }
    // A part can match better than the whole, under an overlay or a fault. The rest must be accounted for too.
    let is_missing = |whole: &Area| !kept.is_empty() && kept.iter().all(|it| it.good.overlap(*whole) < 0.85);
    kept.extend(own.first().copied().filter(is_missing).map(|good| Pairing::guess(good, None)));
    kept
}

/// Two rectangles of one screenshot that show the same picture, as two players side by side do.
pub fn twins(screenshot: &Screenshot) -> Option<[Area; 2]> {
    let all = rectangles(screenshot);
    likeliest(screenshot, &all).into_iter().take(2 * SEARCHED).find_map(|area| {
        let others: Vec<_> = all.iter().copied().filter(|other| other.overlap(area) == 0.0).collect();
        let template = Template::of(screenshot, area);
        let found = template.best_of(screenshot, &others).filter(|it| it.likeness >= CERTAIN)?.placement;
        template.common_part(screenshot, found).map(|_| [area, found.area])
    })
}
