//! `fxrun.toml`: a project's defaults.

mod keys;
mod mistakes;
mod read;
mod settings;

pub use keys::{Setting, SettingType, Table};
pub use settings::{AlphaChoice, Config, Executor, ExportConfig, TABLES, TOP_TABLE, WindowConfig};
