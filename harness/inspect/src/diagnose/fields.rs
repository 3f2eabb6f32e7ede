//! The right ways to show an interlaced frame.

use chromacheck_core::frame::Picture;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fields {
    Woven,
    Top,
    Bottom,
    Blended,
}

impl Fields {
    pub fn title(self) -> &'static str {
        match self {
            Self::Woven => "with its fields woven",
            Self::Top => "by its top field",
            Self::Bottom => "by its bottom field",
            Self::Blended => "with its fields blended",
        }
    }

    /// Rows of chroma belong to the fields in turn, as rows of luma do. A missing row is the mean of its neighbours.
    pub fn shown(self, frame: &Picture) -> Picture {
        frame.with_rows_mixed(&|row, rows| {
            let (above, below) = (row.checked_sub(1).unwrap_or(1), if row + 1 < rows { row + 1 } else { row - 1 });
            match (self, row % 2) {
                (Self::Woven, _) | (Self::Top, 0) | (Self::Bottom, 1) => [row; 4],
                (Self::Top | Self::Bottom, _) => [above, above, below, below],
                (Self::Blended, _) => [above, row, row, below],
            }
        })
    }
}
