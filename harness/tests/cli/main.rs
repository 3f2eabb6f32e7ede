//! Tests that drive the real executable.

mod support;
