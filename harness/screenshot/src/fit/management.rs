//! What a desktop's colour management does to a right picture. It is no fault.

use std::sync::OnceLock;

use chromacheck_core::model::ColourModel;
use chromacheck_oracle::curve::Curve;
use chromacheck_oracle::primaries::{ADOBE_RGB, BT601_525, BT601_625, BT709, BT2020, DISPLAY_P3, Primaries};

use super::primaries::conversion;
use super::slack::{ROUNDING_LIMITS, Slack, nearness_to_gamut_edge};
use super::tones::ToneMap;
use crate::grid::{Grid, Rgb, channels, dot, tint};

/// A function of 0 to 1, as a table.
struct Table([f32; 257]);

impl Table {
    fn of(function: impl Fn(f64) -> f64) -> Self {
        Self(std::array::from_fn(|at| function(at as f64 / 256.0) as f32))
    }

    /// Clamps its input, and keeps NaN.
    #[inline]
    fn at(&self, input: f32) -> f32 {
        let place = input.clamp(0.0, 1.0) * 256.0;
        let whole = usize::from(place as u8);
        self.0[whole] + (self.0[whole + 1] - self.0[whole]) * (place - f32::from(place as u8))
    }
}

/// How players take video's curve, and whether the display's is a gamma of 2.2 rather than sRGB.
const CURVES: [(Curve, bool); 7] = [
    (Curve::Srgb, false),
    (Curve::Gamma(2.2), false),
    (Curve::Gamma(2.4), false),
    (Curve::Gamma(1.961), false),
    (Curve::Camera, false),
    (Curve::Srgb, true),
    (Curve::Gamma(2.4), true),
];

/// The limits of what is fitted to a display with a profile of its own. The first six are the matrix from BT.709 to the
/// display, off its diagonal, and span displays from a little under sRGB to P3 and Adobe RGB. Then comes a power of
/// linear light, and the rounding.
pub const PROFILE_LIMITS: [[f32; 2]; 10] = [
    [-0.04, 0.32],
    [-0.02, 0.05],
    [-0.015, 0.06],
    [-0.02, 0.025],
    [-0.01, 0.03],
    [-0.02, 0.1],
    [0.95, 1.05],
    ROUNDING_LIMITS,
    ROUNDING_LIMITS,
    ROUNDING_LIMITS,
];
pub const DISPLAYS: [Primaries; 3] = [BT709, DISPLAY_P3, ADOBE_RGB];
const OFF_DIAGONAL: [(usize, usize); 6] = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];

/// What becomes of a colour that BT.2020 has and the display lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
enum GamutMap {
    Clipped,
    /// It is moved towards the grey of its luminance, and then darkened, until it fits.
    Desaturated,
    /// It is moved in a way of the player's own, and so are the colours near it. See [`Management::slack`].
    Perceptual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Management {
    video: Primaries,
    gamut: GamutMap,
    /// An index into [`CURVES`].
    curves: usize,
    display: Primaries,
    /// In place of `display`: see [`PROFILE_LIMITS`].
    profile: Option<[f32; 7]>,
    rounding: Rgb,
    /// For HDR video, in place of all the rest.
    pub tones: Option<ToneMap>,
}

impl Management {
    pub(crate) const NONE: Self = Self {
        video: BT709,
        gamut: GamutMap::Clipped,
        curves: 0,
        display: BT709,
        profile: None,
        rounding: [0.0; 3],
        tones: None,
    };
    pub(crate) const FROM_BT2020: Self = Self { video: BT2020, ..Self::NONE };
    pub(crate) const P3: Self = Self { display: DISPLAY_P3, ..Self::NONE };

    /// With each usual pair of primaries for video that a player takes to be of one of these models.
    pub(crate) fn with_each_gamut(self, models: [ColourModel; 2]) -> Vec<Self> {
        let mut videos = vec![self];
        let older = [BT601_525, BT601_625].map(|video| Self { video, ..self });
        videos.extend(older.iter().filter(|_| models.contains(&ColourModel::Bt601)));
        let wide = [GamutMap::Clipped, GamutMap::Desaturated].map(|gamut| Self { video: BT2020, gamut, ..self });
        videos.extend(wide.iter().filter(|_| models.contains(&ColourModel::Bt2020)));
        videos.into_iter().flat_map(Self::on_each_display).collect()
    }

    /// With BT.2020 video, whose gamut is mapped in a way of the player's own.
    pub(crate) fn perceptual(self) -> Self {
        Self { video: BT2020, gamut: GamutMap::Perceptual, ..self }
    }

    pub(crate) fn on_each_display(self) -> impl Iterator<Item = Self> {
        DISPLAYS.into_iter().map(move |display| Self { display, ..self })
    }

    pub(crate) fn of_tones(tones: ToneMap) -> Self {
        Self { tones: Some(tones), ..Self::NONE }
    }

    pub(crate) fn with_rounding(self, rounding: Rgb) -> Self {
        Self { rounding, ..self }
    }

    /// Whether it does more than round.
    pub(crate) fn is_any(self) -> bool {
        self.with_rounding([0.0; 3]) != Self::NONE
    }

    pub(crate) fn converts_bt2020(self) -> bool {
        self.video == BT2020
    }

    /// None, and those that move the colours of such video furthest each way.
    pub(crate) fn widest(models: [ColourModel; 2]) -> Vec<Self> {
        let narrowing = [Self::FROM_BT2020, Self::NONE.perceptual()];
        let narrowing = narrowing.into_iter().filter(|_| models.contains(&ColourModel::Bt2020));
        let others = [Self { curves: 3, ..Self::P3 }, Self { display: ADOBE_RGB, ..Self::NONE }, Self::NONE.half_p3()];
        [Self::NONE, Self::P3].into_iter().chain(others).chain(narrowing).collect()
    }

    /// With a display between sRGB and P3, as many are.
    pub(crate) fn half_p3(self) -> Self {
        self.towards_p3(0.4)
    }

    fn towards_p3(self, share: f32) -> Self {
        let [srgb, p3] = [Self::NONE, Self::P3].map(Self::profile);
        self.with_profile(std::array::from_fn(|at| (1.0 - share) * srgb[at] + share * p3[at]))
    }

    /// The usual displays and curves, and displays at each step from sRGB to P3.
    pub(crate) fn of_most_displays() -> Vec<Self> {
        let usual = Self::NONE.on_each_display().flat_map(Self::with_each_curve);
        usual.chain((1..25).map(|step| Self::NONE.towards_p3((step as f32 / 25.0).powi(2)))).collect()
    }

    pub(crate) fn with_each_curve(self) -> Vec<Self> {
        (0..CURVES.len()).map(|curves| Self { curves, ..self }).collect()
    }

    pub(crate) fn profile(self) -> [f32; 10] {
        let own = self.profile.unwrap_or_else(|| {
            let matrix = conversion(BT709, self.display);
            let [a, b, c, d, e, f] = OFF_DIAGONAL.map(|(row, column)| matrix[row][column] as f32);
            [a, b, c, d, e, f, 1.0]
        });
        std::array::from_fn(|at| if at < own.len() { own[at] } else { self.rounding[at - own.len()] })
    }

    pub(crate) fn with_profile(self, [profile @ .., r, g, b]: [f32; 10]) -> Self {
        Self { profile: Some(profile), rounding: [r, g, b], ..self }
    }

    /// Whether it takes something from the screenshot itself, and so can imitate more faults.
    pub(crate) fn is_fitted(self) -> bool {
        self.profile.is_some() || self.is_mapping()
    }

    /// Whether the player maps tones or the gamut in a way of its own.
    pub(crate) fn is_mapping(self) -> bool {
        self.maps_gamut() || self.tones.is_some()
    }

    pub(crate) fn maps_gamut(self) -> bool {
        self.gamut == GamutMap::Perceptual
    }

    /// For each of `colours`, which it turns into `shown`. `None` if it leaves the player no choice.
    pub(crate) fn slack(self, colours: &Grid<Rgb>, shown: &Grid<Rgb>) -> Option<Vec<Slack>> {
        let pairs = colours.cells.iter().zip(&shown.cells);
        let pairs = pairs.map(|(&colour, &shown)| (colour, dot(tint(shown), tint(shown)).sqrt()));
        if let Some(tones) = self.tones {
            return Some(pairs.map(|(colour, chroma)| tones.slack(colour, chroma)).collect());
        }
        let matrix = conversion(BT2020, self.display).map(|row| row.map(|it| it as f32));
        let slack = |(colour, chroma): (Rgb, f32)| {
            let light = colour.map(|level| (level / 255.0).powf(2.3));
            let beyond = nearness_to_gamut_edge(matrix.map(|row| dot(row, light)));
            Slack { brightness: 0.35 * chroma * beyond, saturation: 0.5 * chroma * beyond, hue: 0.25 * chroma * beyond }
        };
        (self.gamut == GamutMap::Perceptual).then(|| pairs.map(slack).collect())
    }

    pub(crate) fn apply(self, colours: &Grid<Rgb>) -> Grid<Rgb> {
        /// Indexed by the square root of linear light, which needs fewer entries near black.
        static ENCODINGS: OnceLock<[Table; 2]> = OnceLock::new();
        static DECODINGS: OnceLock<[Table; CURVES.len()]> = OnceLock::new();
        if let Some(tones) = self.tones {
            return tones.apply(colours);
        } else if !self.is_any() {
            return colours.map(|colour| channels(|at| (colour[at] + self.rounding[at]).clamp(0.0, 255.0)));
        }
        let encodings = || [Curve::Srgb, Curve::Gamma(2.2)].map(|curve| Table::of(|root| curve.encode(root * root)));
        let encoding = &ENCODINGS.get_or_init(encodings)[usize::from(CURVES[self.curves].1)];
        let profile = self.profile();
        let usual =
            &DECODINGS.get_or_init(|| CURVES.map(|(curve, _)| Table::of(|signal| curve.decode(signal))))[self.curves];
        let decoding = Table(if profile[6] == 1.0 { usual.0 } else { usual.0.map(|light| light.powf(profile[6])) });
        let mut display = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        for (&(row, column), value) in OFF_DIAGONAL.iter().zip(profile) {
            display[row][column] = value;
            display[row][row] -= value;
        }
        let video = conversion(self.video, BT709);
        let matrix = display.map(|row| channels(|column| (0..3).map(|at| row[at] * video[at][column] as f32).sum()));
        let weights = self.display.weights().map(|it| it as f32);
        colours.map(|colour| {
            let light = channels(|at| decoding.at(colour[at] * (1.0 / 255.0)));
            let light = channels(|at| dot(matrix[at], light));
            let light = if self.gamut == GamutMap::Clipped { light } else { desaturated(light, weights) };
            channels(|at| (255.0 * encoding.at(light[at].clamp(0.0, 1.0).sqrt()) + self.rounding[at]).clamp(0.0, 255.0))
        })
    }

    /// What it does, as phrases. None for a picture that is not managed.
    pub fn steps(self) -> Vec<String> {
        if let Some(ToneMap { method, .. }) = self.tones {
            let is_wide = DISPLAYS[1..].contains(&method.display);
            return Vec::from_iter(is_wide.then(|| format!("a display with {} primaries", method.display.0)));
        }
        let curve = match CURVES[self.curves].0 {
            Curve::Srgb => None,
            Curve::Gamma(gamma) => Some(format!("video taken as gamma {gamma}")),
            Curve::Camera => Some("video taken with BT.709's camera curve".to_owned()),
        };
        let display = match self.profile {
            Some(_) => Some("a display profile of its own".to_owned()),
            None => (self.display != BT709).then(|| format!("a display with {} primaries", self.display.0)),
        };
        let video = (self.video != BT709).then(|| format!("video taken with {} primaries", self.video.0));
        let gamut = match self.gamut {
            GamutMap::Clipped => None,
            GamutMap::Desaturated => Some("colours beyond the display's gamut made paler".to_owned()),
            GamutMap::Perceptual => Some("a gamut mapping of the player's own".to_owned()),
        };
        [video, gamut, curve, display, CURVES[self.curves].1.then(|| "a display of gamma 2.2".to_owned())]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// Linear light, brought into the display's gamut with its hue kept.
fn desaturated(light: Rgb, weights: Rgb) -> Rgb {
    let (least, luminance) = (light[0].min(light[1]).min(light[2]), dot(light, weights));
    let share = if least < 0.0 { -least / (luminance - least) } else { 0.0 };
    let light = light.map(|it| it + share * (luminance - it));
    let most = light[0].max(light[1]).max(light[2]).max(1.0);
    light.map(|it| it / most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::distance;

    #[test]
    fn srgb_primaries_have_their_published_values_in_display_p3() {
        let srgb = Grid { shape: [3, 1], cells: vec![[255.0, 0.0, 0.0], [0.0, 255.0, 0.0], [119.0; 3]] };
        let p3 = [[234.0, 51.0, 35.0], [117.0, 251.0, 76.0], [119.0; 3]];
        for (managed, published) in Management::P3.apply(&srgb).cells.into_iter().zip(p3) {
            assert!(distance(managed, published) < 0.8, "{managed:?}");
        }
    }
}
