//! Describes what a shader needs from its pipeline.
