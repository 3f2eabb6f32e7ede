//! Where a video lies in a screenshot, and which way up.

use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::Size;

use crate::grid::Grid;

/// A rectangle in pixels: where it begins and ends along x, then along y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area(pub [[f64; 2]; 2]);

impl Area {
    pub fn whole(size: Size) -> Self {
        Self([[0.0, size.width.into()], [0.0, size.height.into()]])
    }

    pub fn sides(self) -> [f64; 2] {
        self.0.map(|[from, to]| to - from)
    }

    pub fn pixels(self) -> f64 {
        self.sides().iter().product()
    }

    /// The part between these shares of its width and of its height.
    pub fn part(self, shares: [[f64; 2]; 2]) -> Self {
        Self([0, 1].map(|axis| shares[axis].map(|share| self.0[axis][0] + share * self.sides()[axis])))
    }

    /// The share of their union that both cover.
    pub fn overlap(self, other: Self) -> f64 {
        let both = self.within(other).pixels();
        both / (self.pixels() + other.pixels() - both)
    }

    /// The largest share of it that one of `others` covers.
    pub fn share_under(self, others: &[Self]) -> f64 {
        others.iter().map(|&other| self.within(other).pixels() / self.pixels()).fold(0.0, f64::max)
    }

    /// With a margin of this many pixels all round.
    pub fn grown(self, by: f64) -> Self {
        Self(self.0.map(|[from, to]| [from - by, to + by]))
    }

    pub fn contains(self, other: Self) -> bool {
        other.within(self) == other
    }

    /// How far the side that differs most lies from that of `other`, in pixels.
    pub fn distance(self, other: Self) -> f64 {
        let sides = self.0.into_iter().flatten().zip(other.0.into_iter().flatten());
        sides.map(|(one, other)| (one - other).abs()).fold(0.0, f64::max)
    }

    /// Where `other` begins and ends, as shares of this width and height: the inverse of [`Self::part`].
    pub fn shares_of(self, other: Self) -> [[f64; 2]; 2] {
        [0, 1].map(|axis| other.0[axis].map(|edge| (edge - self.0[axis][0]) / self.sides()[axis]))
    }

    /// It has no pixels if the two do not meet, or if `other` has none.
    pub fn within(self, other: Self) -> Self {
        Self([0, 1].map(|axis| self.0[axis].map(|edge| edge.max(other.0[axis][0]).min(other.0[axis][1]))))
    }

    /// The nearest whole pixels.
    pub fn rounded(self) -> Crop {
        let [[left, right], [top, bottom]] = self.0.map(|edges| edges.map(|edge| edge.round() as u32));
        Crop { size: Size::new(right - left, bottom - top), origin: [left, top] }
    }
}

impl From<Crop> for Area {
    fn from(Crop { size, origin: [x, y] }: Crop) -> Self {
        Self([[x, x + size.width], [y, y + size.height]].map(|edges| edges.map(f64::from)))
    }
}

/// The frame's axes are reversed first, and then exchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orientation {
    pub reversed: [bool; 2],
    pub transposed: bool,
}

impl Orientation {
    /// The four turns from upright, clockwise, and then their mirror images.
    pub const ALL: [Self; 8] = [
        Self { reversed: [false, false], transposed: false },
        Self { reversed: [false, true], transposed: true },
        Self { reversed: [true, true], transposed: false },
        Self { reversed: [true, false], transposed: true },
        Self { reversed: [false, true], transposed: false },
        Self { reversed: [true, false], transposed: false },
        Self { reversed: [false, false], transposed: true },
        Self { reversed: [true, true], transposed: true },
    ];

    /// Whether no turn of the screen gives it.
    pub fn is_mirrored(self) -> bool {
        self.reversed[0] ^ self.reversed[1] ^ self.transposed
    }

    /// The one that undoes it.
    pub fn inverse(self) -> Self {
        Self { reversed: self.axes(self.reversed), ..self }
    }

    /// Takes a pair from the frame's axes to the screen's, or back.
    pub fn axes<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        if self.transposed { [second, first] } else { [first, second] }
    }

    fn reverse(self, place: [usize; 2], upright: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| if self.reversed[axis] { upright[axis] - 1 - place[axis] } else { place[axis] })
    }

    pub fn upright<T: Copy>(self, shown: &Grid<T>) -> Grid<T> {
        let shape = self.axes(shown.shape);
        Grid::from_fn(shape, |x, y| {
            let [x, y] = self.axes(self.reverse([x, y], shape));
            shown.at(x, y)
        })
    }

    pub fn shown<T: Copy>(self, upright: &Grid<T>) -> Grid<T> {
        Grid::from_fn(self.axes(upright.shape), |x, y| {
            let [x, y] = self.reverse(self.axes([x, y]), upright.shape);
            upright.at(x, y)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub area: Area,
    pub(crate) orientation: Orientation,
    /// The part of the screen that shows it, where the rest of `area` is cropped off or off the screen.
    pub(crate) window: Option<Area>,
}

impl Placement {
    pub(crate) fn new(area: Area, orientation: Orientation) -> Self {
        Self { area, orientation, window: None }
    }

    pub(crate) fn upright(area: Area) -> Self {
        Self::new(area, Orientation::default())
    }

    /// The part of `area` that is shown on this screen.
    pub fn shown(self, screen: Area) -> Area {
        self.area.within(self.window.unwrap_or(screen).within(screen))
    }

    /// Without the top and the bottom of what is shown, where bars of controls lie.
    pub(crate) fn middle(self, screen: Area) -> Self {
        Self { window: Some(self.shown(screen).part([[0.0, 1.0], [0.1, 0.8]])), ..self }
    }

    /// Whether a window shows only a part of it.
    pub fn is_cropped(self) -> bool {
        self.window.is_some()
    }

    /// The share of the frame that is shown on this screen.
    pub fn shown_share(self, screen: Area) -> f64 {
        self.shown(screen).pixels() / self.area.pixels()
    }

    /// The video's width and height, in the screenshot's pixels.
    pub fn sides(self) -> [f64; 2] {
        self.orientation.axes(self.area.sides())
    }

    /// Clockwise. 0 for a mirrored video.
    pub fn quarter_turns(self) -> usize {
        Orientation::ALL[..4].iter().position(|turn| *turn == self.orientation).unwrap_or(0)
    }

    /// How far it is stretched from a frame that is `aspect` times wider than high, as a ratio of 1 or more.
    pub(crate) fn stretch(self, aspect: f64) -> f64 {
        let ratio = self.sides()[0] / self.sides()[1] / aspect;
        ratio.max(ratio.recip())
    }

    /// Where the part between these shares of the frame's width and height lies.
    pub(crate) fn part(self, shares: [[f64; 2]; 2]) -> Self {
        let along = |axis: usize| {
            let [from, to] = shares[axis];
            if self.orientation.reversed[axis] { [1.0 - to, 1.0 - from] } else { [from, to] }
        };
        Self { area: self.area.part(self.orientation.axes([along(0), along(1)])), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_lies_within_an_area_that_ends_before_it_begins() {
        assert_eq!(Area([[0.0, 9.0]; 2]).within(Area([[6.0, 3.0], [0.0, 9.0]])).pixels(), 0.0);
    }

    #[test]
    fn a_quarter_turn_puts_the_top_left_corner_at_the_top_right() {
        let frame = Grid::from_fn([3, 2], |x, y| 10 * y + x);
        assert_eq!(Orientation::ALL[1].shown(&frame).cells, [10, 0, 11, 1, 12, 2]);
        for (index, orientation) in Orientation::ALL.into_iter().enumerate() {
            let shown = orientation.shown(&frame);
            assert_eq!(orientation.upright(&shown).cells, frame.cells);
            assert_eq!(orientation.inverse().shown(&shown).cells, frame.cells);
            assert_eq!(orientation.is_mirrored(), index >= 4);
            let area = Area(shown.shape.map(|side| [0.0, side as f64]));
            let [x, y] =
                Placement::new(area, orientation).part([[1.0 / 3.0, 2.0 / 3.0], [0.5, 1.0]]).area.rounded().origin;
            assert_eq!(shown.at(x as usize, y as usize), 11);
        }
    }
}
