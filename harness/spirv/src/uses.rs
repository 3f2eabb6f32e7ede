//! One read or write of a part of a variable.

/// The indices that lead from a variable to a part of it. `None` is one that is not a constant.
pub type Path = Vec<Option<u32>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Read,
    /// Read, and then a factor, a divisor or an exponent.
    Factor,
    Written,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub path: Path,
    pub role: Role,
}

impl Use {
    /// The index that it takes in each array on the way to a member, if it reaches the member. `None` may be any.
    pub fn indices(&self, member_steps: &[Option<u32>]) -> Option<Path> {
        let steps = || member_steps.iter().copied().zip(self.path.iter().copied().chain(std::iter::repeat(None)));
        let reaches = steps().all(|(step, taken)| step.is_none() || taken.is_none() || step == taken);
        reaches.then(|| steps().filter(|(step, _)| step.is_none()).map(|(_, taken)| taken).collect())
    }
}
