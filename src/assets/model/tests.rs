//! Tests of the built-in models, and of files made in memory.

mod built_in;
mod fuzzing;
mod gltf_reading;
mod gltf_refusals;
mod obj_reading;
mod samples;
