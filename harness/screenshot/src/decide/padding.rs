//! Names green that lies along a video's edges.

use itertools::Itertools;

use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::thresholds;
use crate::fit::edges::{Edge, Side};
use crate::placement::Placement;

pub struct Padding {
    pub diagnosis: Diagnosis,
    /// The video without it.
    pub rest: Placement,
}

fn name(Side { axis, end }: Side) -> &'static str {
    [["left", "right"], ["top", "bottom"]][axis][end]
}

/// What compression or controls may have left of padding. Green along both ends of an axis is a window's, or the desktop's.
pub fn smeared(edges: &[Edge], is_lossy: bool) -> Option<Diagnosis> {
    let green = edges.iter().filter(|edge| thresholds::may_be_padding(edge.smear, is_lossy)).collect_vec();
    let side = green.first().filter(|_| green.iter().map(|edge| edge.side.axis).all_unique())?.side;
    Some(Diagnosis::of(Fault::PaddingRead, &format!("a little green lies along the frame's {} edge", name(side))))
}

/// `frame` has the frame's sides.
pub fn examine(edges: &[Edge], placement: Placement, frame: [f64; 2], is_lossy: bool) -> Option<Padding> {
    let is_band = |edge: &Edge| thresholds::is_band(edge.inside + edge.outside, edge.unlike);
    let is_green = |edge: &Edge| is_band(edge) || thresholds::is_green_line(edge.line, edge.smear, is_lossy);
    let is_inside = |edge: &Edge| if is_band(edge) { edge.inside > 0 } else { edge.is_line_inside };
    // Padding beyond a frame follows its rows and its planes. Green that comes before them too is a window's border.
    let has_border = edges.iter().any(|edge| edge.side.end == 0 && is_green(edge) && !is_inside(edge));
    let green = edges.iter().filter(|edge| is_green(edge) && (is_inside(edge) || !has_border)).collect_vec();
    // So is green on every side.
    if green.len() == 4 {
        return None;
    }

    let share = |edge: &Edge| if is_band(edge) { edge.inside as f64 / placement.sides()[edge.side.axis] } else { 0.0 };
    let deepest = green.iter().max_by(|one, other| share(one).total_cmp(&share(other)))?;
    let fault = match thresholds::is_more_than_padding(share(deepest)) {
        true if thresholds::has_luma(deepest.variation) => Fault::ChromaZero,
        true => Fault::EmptyFrame,
        false => Fault::PaddingRead,
    };
    let describe = |edge: &&Edge| {
        let axis = edge.side.axis;
        let texels = ((edge.inside + edge.outside) as f64 * frame[axis] / placement.sides()[axis]).round();
        let (name, lines) = (name(edge.side), ["columns", "rows"][axis]);
        match is_band(edge) && texels > 2.0 {
            true => {
                format!("about {texels} {lines} along the frame's {name} edge have the green of codes that are zero")
            }
            false => format!("a green line runs along the frame's {name} edge"),
        }
    };
    let mut shares = [[0.0f64, 1.0]; 2];
    green
        .iter()
        .for_each(|edge| shares[edge.side.axis][edge.side.end] = [share(edge), 1.0 - share(edge)][edge.side.end]);
    // Bands from both sides may overlap, and then leave nothing.
    let shares = shares.map(|[from, to]| [from, to.max(from)]);
    let window = placement.part(shares).area.within(placement.window.unwrap_or(placement.area));
    let diagnosis = Diagnosis::of(fault, &green.iter().map(describe).join(", and "));
    Some(Padding { diagnosis, rest: Placement { window: Some(window), ..placement } })
}
