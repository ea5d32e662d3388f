//! The untuned default.
