//! What an `fxrun.toml` may say.

use std::path::PathBuf;

use serde::Deserialize;

use super::keys::{SettingKey, SettingType, SettingValue, Table};

/// Declares a table's struct, with the keys that its schema and its reference are made from.
macro_rules! settings {
    ($(
        #[doc = $doc:literal]
        $name:ident in $table:literal {
            $($(#[doc = $field_doc:literal])+ $field:ident: $kind:ty,)+
        }
    )+) => {$(
        #[doc = $doc]
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $field_doc])+ pub $field: $kind,)+
        }

        impl $name {
            const TABLE: Table = Table {
                name: $table,
                keys: &[$(SettingKey {
                    name: stringify!($field),
                    doc: concat!($($field_doc),+),
                    kind: <$kind as SettingValue>::TYPE,
                },)+],
            };
        }

        impl SettingValue for $name {
            const TYPE: SettingType = SettingType::Table(Self::TABLE);
        }
    )+};
}

pub const TOP_TABLE: Table = Config::TABLE;
pub const TABLES: [Table; 3] = [TOP_TABLE, WindowConfig::TABLE, ExportConfig::TABLE];

settings! {
    /// The settings in the nearest `fxrun.toml`.
    Config in "" {
        /// Folders to search, relative to this file, when a path is not found beside the file that
        /// names it.
        asset_dirs: Vec<PathBuf>,
        /// `"raster"` or `"compute"`. The default is raster, or compute on cards with little raster
        /// hardware, such as the H100.
        executor: Option<Executor>,
        /// Settings for the window.
        window: WindowConfig,
        /// Defaults for `fxrun render`.
        export: ExportConfig,
    }
    /// The `[window]` table.
    WindowConfig in "window" {
        /// Width and height in logical pixels. The default is the scene's `size`.
        size: Option<[u32; 2]>,
        /// The title. The default is the scene's file name.
        title: Option<String>,
        /// Whether to wait for the display's refresh. The default is true.
        vsync: Option<bool>,
        /// Whether to watch files by polling, as network drives need.
        poll: bool,
    }
    /// The `[export]` table.
    ExportConfig in "export" {
        /// Frames a second. The default is 60, and 25 for a GIF.
        fps: Option<f64>,
        /// Width and height in pixels. The default is the scene's `size`.
        size: Option<[u32; 2]>,
        /// Samples along each side of a pixel. The default is 1.
        supersample: Option<u32>,
        /// `"straight"`, `"premultiplied"` or `"split"`. The default is straight.
        alpha: Option<AlphaChoice>,
        /// Pixels between a flipbook's cells. The default is 0.
        padding: Option<u32>,
    }
}

/// Which way a frame's work is done. Both give the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Executor {
    /// The hardware rasteriser and fragment shaders.
    Raster,
    /// Compute shaders throughout.
    Compute,
}

/// How an export stores a transparent background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum AlphaChoice {
    /// Colour apart from alpha, as image editors expect.
    #[default]
    Straight,
    /// Colour times alpha.
    Premultiplied,
    /// Two files: `NAME.png` to blend, and `NAME.add.png` to add.
    Split,
}

impl SettingValue for Executor {
    const TYPE: SettingType = SettingType::Choice(&["raster", "compute"]);
}

impl SettingValue for AlphaChoice {
    const TYPE: SettingType = SettingType::Choice(&["straight", "premultiplied", "split"]);
}
