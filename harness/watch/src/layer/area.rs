//! A rectangle of an image.

use super::json::{Json, ToJson, object};
use super::vk;

#[derive(Clone, Copy, PartialEq)]
pub struct Area {
    pub offset: [i32; 2],
    pub size: [u32; 2],
}

impl Area {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { offset: [0; 2], size }
    }

    pub fn of_box([x, y, _]: [i32; 3], [width, height, _]: [u32; 3]) -> Self {
        Self { offset: [x, y], size: [width, height] }
    }

    /// The corners may come in either order, as for a blit that mirrors.
    pub fn between(one: [i32; 2], other: [i32; 2]) -> Self {
        Self { offset: [0, 1].map(|it| one[it].min(other[it])), size: [0, 1].map(|it| one[it].abs_diff(other[it])) }
    }

    fn end(self) -> [i32; 2] {
        [0, 1].map(|it| self.offset[it].saturating_add_unsigned(self.size[it]))
    }

    pub fn within(self, other: Self) -> Self {
        let start = [0, 1].map(|it| self.offset[it].max(other.offset[it]));
        Self::between(start, [0, 1].map(|it| self.end()[it].min(other.end()[it]).max(start[it])))
    }

    pub fn around(self, other: Self) -> Self {
        let start = [0, 1].map(|it| self.offset[it].min(other.offset[it]));
        Self::between(start, [0, 1].map(|it| self.end()[it].max(other.end()[it])))
    }

    pub fn meets(self, other: Self) -> bool {
        !self.within(other).size.contains(&0)
    }

    pub fn covers(self, other: Self) -> bool {
        self.within(other) == other
    }
}

impl From<&vk::Rect2D> for Area {
    fn from(rectangle: &vk::Rect2D) -> Self {
        Self { offset: rectangle.offset, size: rectangle.extent }
    }
}

impl From<&vk::Viewport> for Area {
    fn from(&vk::Viewport { x, y, width, height, .. }: &vk::Viewport) -> Self {
        Self::between([x, y].map(|it| it.round() as i32), [x + width, y + height].map(|it| it.round() as i32))
    }
}

impl ToJson for Area {
    fn json(&self) -> Json {
        object! { offset: self.offset, size: self.size }
    }
}

/// Where a pass draws. What is not known is `None`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Window {
    pub viewport: Option<Area>,
    pub scissor: Option<Area>,
}

impl Window {
    pub fn of(area: Area) -> Self {
        Self { viewport: Some(area), scissor: Some(area) }
    }

    /// With what it does not know taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self { viewport: self.viewport.or(other.viewport), scissor: self.scissor.or(other.scissor) }
    }

    /// All that it may touch of an image of this size.
    pub fn reach(self, size: [u32; 2]) -> Area {
        [self.viewport, self.scissor].into_iter().flatten().fold(Area::whole(size), Area::within)
    }

    pub fn around(self, other: Self) -> Self {
        let both = |one: Option<Area>, other| Some(one?.around(other?));
        Self { viewport: both(self.viewport, other.viewport), scissor: both(self.scissor, other.scissor) }
    }
}
