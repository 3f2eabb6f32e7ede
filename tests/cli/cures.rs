//! The cures that `check` offers.
