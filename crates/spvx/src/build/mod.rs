//! Builds modules.
