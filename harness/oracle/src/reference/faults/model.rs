//! Fault models: a right sampling with mistakes from the catalogue applied to it.

use std::fmt;

use itertools::{Itertools, iproduct};

use chromacheck_core::model::ColourModel;
use chromacheck_core::model::words::Word;

use super::catalogue::{Fault, Judge, Tier};
use super::change::{Change, Recolouring, Variant, Words};
use super::variants;
use crate::reference::ycbcr::Sampling;

/// One way to have a fault. Two are equal when they make the same change; `Display` gives the particulars.
#[derive(Clone)]
pub struct Mistake {
    pub fault: Fault,
    pub tier: Tier,
    pub change: Change,
    words: Words,
}

impl PartialEq for Mistake {
    fn eq(&self, other: &Self) -> bool {
        (self.fault, self.change) == (other.fault, other.change)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.words)(f)
    }
}

#[derive(Clone)]
pub struct FaultModel<'a> {
    /// None for the right picture, and at most two.
    pub mistakes: Vec<Mistake>,
    /// Has every mistake but a [`Self::recolouring`].
    pub sampling: Sampling<'a>,
    /// The index of the only image that has the mistakes, where a shader shows several.
    pub image: Option<usize>,
}

impl<'a> FaultModel<'a> {
    pub fn right(sampling: Sampling<'a>) -> Self {
        Self { mistakes: Vec::new(), sampling, image: None }
    }

    /// This model with each mistake that `fault` has in `tier` added in turn.
    pub fn with_fault(&self, fault: Fault, tier: Tier) -> Vec<Self> {
        let variants = fault.entry().variants.iter().filter(|it| it.0 == tier).flat_map(|it| it.1(self.sampling));
        variants.map(|variant| self.with(fault, tier, variant)).collect()
    }

    /// This model with its picture blended over one colour. `alpha` and `behind` are measured, and run from 0 to 1.
    pub fn blended(&self, alpha: f64, behind: [f64; 3]) -> Self {
        self.with(Fault::Blended, Tier::Display, variants::blended(alpha, behind))
    }

    fn with(&self, fault: Fault, tier: Tier, (change, words): Variant) -> Self {
        let mistakes = [&self.mistakes[..], &[Mistake { fault, tier, change, words }]].concat();
        Self { mistakes, sampling: change.apply(self.sampling), ..*self }
    }

    /// This model with each mistake of `tier` added in turn, in the catalogue's order.
    pub fn with_each(&self, tier: Tier) -> Vec<Self> {
        Fault::ALL.iter().flat_map(|&fault| self.with_fault(fault, tier)).collect()
    }

    /// This model with two mistakes added: a likely one, and then one of `tier`.
    pub fn with_pairs(&self, tier: Tier) -> Vec<Self> {
        let paired = || Fault::ALL.iter().copied().filter(|fault| fault.entry().pairs);
        // The rarer tiers are paired only as they are met in practice, since each pair costs a render.
        let is_tried = |&(first, second): &(Fault, Fault)| match tier {
            Tier::Slight => first == Fault::WrongSiting,
            Tier::ByHand => (first, second) == (Fault::WrongMatrix, Fault::WrongRange),
            _ => first < second,
        };
        let both = |(first, second)| {
            self.with_fault(first, Tier::Likely).into_iter().flat_map(move |model| model.with_fault(second, tier))
        };
        iproduct!(paired(), paired()).filter(is_tried).flat_map(both).collect()
    }

    /// One model of each fault that drivers commonly have, and every wrong matrix. A picture that can show these can
    /// show the larger faults too.
    pub fn telltales(&self) -> Vec<Self> {
        let (model, halved) = (self.sampling.state.model, self.sampling.picture.format().halved()[0]);
        let of = |fault, applies: bool| self.with_fault(fault, Tier::Likely).into_iter().filter(move |_| applies);
        (of(Fault::WrongMatrix, model.has_matrix()).filter(|it| it.sampling.state.model.has_matrix()))
            .chain(of(Fault::WrongRange, model != ColourModel::RgbIdentity))
            .chain(of(Fault::ChromaSwapped, true))
            .chain(of(Fault::WrongSiting, halved).take(1))
            .chain(of(Fault::WrongChromaFilter, halved).take(1))
            .collect()
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.mistakes.iter().map(|mistake| mistake.fault).collect()
    }

    pub fn shows_in_flat_colours(&self) -> bool {
        self.mistakes.iter().all(|mistake| mistake.fault.entry().seen_by.contains(&Judge::Probe))
    }

    pub fn recolouring(&self) -> Option<Recolouring> {
        self.mistakes.iter().find_map(|it| if let Change::Recolour(change) = it.change { Some(change) } else { None })
    }
}

/// The particulars: which matrix, which order, which axis.
impl fmt::Display for FaultModel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.mistakes.iter().format("; "))?;
        self.image.iter().try_for_each(|index| write!(f, ", in image {}", index + 1))
    }
}
