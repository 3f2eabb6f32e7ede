//! Names chroma that lies further from its luma than any siting puts it.

use itertools::Itertools;

use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::thresholds::{self, Sign};
use crate::fit::chroma::Measure;
use crate::fit::model::Stream;
use crate::fit::shift::Shift;
use crate::placement::Placement;

/// How far Cb and Cr are each shown to the right and down, in texels of luma.
#[derive(Clone, Copy)]
pub struct Displacement(pub [[f64; 2]; 2]);

#[derive(Clone, Copy)]
pub enum ChromaPlace {
    InPlace,
    /// It has too little detail to tell.
    Unknown,
    /// Both planes lie further out than a siting puts them, but no further than a scaler can.
    Astray(Displacement),
    Displaced {
        by: Displacement,
        sign: Sign,
        /// Whether both planes were found there.
        is_agreed: bool,
    },
}

pub fn examine(shifts: [Shift; 2], placement: Placement, stream: &Stream) -> ChromaPlace {
    let (frame, right) = (stream.sides(), stream.readings[0]);
    // Players put chroma up to half a texel above or below the midpoint, whatever the stream says.
    let midpoint = [0.0, if right.halved()[1] { 2.0 * right.chroma_offset()[1] } else { 0.0 }];
    let in_texels = |shift: Shift| {
        [0, 1].map(|axis| Measure {
            value: shift.by[axis].value * frame[axis],
            error: shift.by[axis].error * frame[axis],
        })
    };
    let reach = |of: fn(usize, f64) -> f64| [0, 1].map(|axis| of(axis, placement.sides()[axis] / frame[axis]));
    let [reaches, usual] = [thresholds::siting_reach, thresholds::usual_reach].map(reach);
    let are_alike =
        |[cb, cr]: [[Measure; 2]; 2]| (0..2).all(|axis| thresholds::are_alike(cb[axis], cr[axis], reaches[axis]));
    let agree = shifts.iter().all(|it| !it.is_rough) && are_alike(shifts.map(in_texels));
    let found = shifts.map(|it| thresholds::is_chroma_found(it, agree).then_some(it));
    let is_hint = found.iter().all(Option::is_none);
    let shifts = if is_hint { shifts.map(|it| thresholds::is_chroma_hinted(it).then_some(it)) } else { found };
    let measured = shifts.map(|shift| shift.map(in_texels));
    let is_off = |by: &[Measure; 2], reaches: [f64; 2]| {
        let from = |axis: usize, place: f64| Measure { value: by[axis].value - place, ..by[axis] };
        (0..2)
            .any(|axis| [0.0, midpoint[axis]].iter().all(|&it| thresholds::is_displaced(from(axis, it), reaches[axis])))
    };
    let (Some(cb), Some(cr)) = (measured[0].or(measured[1]), measured[1].or(measured[0])) else {
        return ChromaPlace::Unknown;
    };
    let both = [0, 1].map(|axis| cb[axis].mean_with(cr[axis]));
    let planes = if are_alike([cb, cr]) { [both; 2] } else { [cb, cr] };
    let beyond = |reaches: [f64; 2]| {
        let value =
            |by: [Measure; 2], axis: usize| if by[axis].value.abs() > reaches[axis] { by[axis].value } else { 0.0 };
        planes
            .iter()
            .any(|by| is_off(by, reaches))
            .then(|| Displacement(planes.map(|by| [0, 1].map(|axis| value(by, axis)))))
    };
    let is_agreed = agree && found.iter().all(Option::is_some);
    if let Some(by) = beyond(reaches) {
        let gain = shifts.iter().flatten().map(|it| it.gain).fold(0.0, f32::max);
        let sign = if is_hint { Sign::Hint } else { thresholds::sign_of_displacement(gain, agree) };
        ChromaPlace::Displaced { by, sign, is_agreed }
    } else if let Some(by) = beyond(usual).filter(|_| is_agreed) {
        ChromaPlace::Astray(by)
    } else if is_hint {
        ChromaPlace::Unknown
    } else {
        ChromaPlace::InPlace
    }
}

impl Displacement {
    /// Whether it is what a plane's wrong offset gives: whole rows, and nothing sideways.
    pub fn is_of_rows(self) -> bool {
        self.0.iter().all(|[right, _]| *right == 0.0)
    }

    /// The largest move, as a share of the frame's longer side.
    pub fn share(self, frame: [f64; 2]) -> f64 {
        self.0.iter().map(|[right, down]| right.hypot(*down)).fold(0.0, f64::max) / frame[0].max(frame[1])
    }

    /// The shares of the frame's sides between which both planes show the frame's own chroma.
    pub fn kept(self, frame: [f64; 2]) -> [[f64; 2]; 2] {
        [0, 1].map(|axis| {
            let [cb, cr] = self.0.map(|by| by[axis] / frame[axis]);
            [cb.max(cr).max(0.0), 1.0 + cb.min(cr).min(0.0)]
        })
    }

    /// `is_offset` says that the rows which chroma has left show other memory, and not the plane's own edge.
    pub fn diagnosis(self, is_offset: bool) -> Diagnosis {
        let named = if self.0[0] == self.0[1] {
            vec![("chroma", self.0[0])]
        } else {
            ["Cb", "Cr"].into_iter().zip(self.0).collect()
        };
        let describe = |(name, by): (&str, [f64; 2])| {
            let along = |axis: usize| {
                let way = [["to the left", "to the right"], ["too high", "too low"]][axis][usize::from(by[axis] > 0.0)];
                let texels =
                    if by[axis].abs() < 2.0 { (2.0 * by[axis].abs()).round() / 2.0 } else { by[axis].abs().round() };
                format!("{texels} texel{} {way}", if texels == 1.0 { "" } else { "s" })
            };
            let cause = if by[1] > 0.0 { "early" } else { "late" };
            let cause = if is_offset {
                format!(", as when its plane is read from too {cause} in memory")
            } else {
                String::new()
            };
            format!("{name} lies {}{cause}", (0..2).filter(|&axis| by[axis] != 0.0).map(along).join(" and "))
        };
        let particulars = named.into_iter().filter(|it| it.1 != [0.0; 2]).map(describe).join(", and ");
        Diagnosis::of(if is_offset { Fault::PlaneOffset } else { Fault::ChromaDisplaced }, &particulars)
    }
}
