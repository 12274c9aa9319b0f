//! Effects, materials and behaviours as files: a TOML header, WGSL, and how several become one shader.

mod behavior;
mod check;
mod codegen;
mod formula;
mod glue;
mod header;
mod interface;
mod library;
mod names;
mod param;
mod pointwise;
mod program;
mod shader;
pub mod wgsl;

pub use behavior::provide_behavior;
pub use formula::{Formula, Inputs};
pub use glue::provide_material;
pub use header::{Blur, Edge, Header, Metric, Space, Stage};
pub use interface::{FX_SLOTS, TEXTURE_NAMES};
pub use library::{built_in, built_in_kinds};
pub use names::snake_case;
pub use param::{Correction, Param, ParamType, Unit};
pub use program::{Alpha, FileConversion, Input, Output, PassFrame, Program, Step};
pub use shader::{Role, Shader};
