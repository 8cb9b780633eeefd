//! Rewrites and links modules.
