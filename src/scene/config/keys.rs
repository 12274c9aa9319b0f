//! The keys of `fxrun.toml` as data, for its error messages, its schema and its reference page.

use std::path::PathBuf;

#[derive(Clone, Copy)]
pub struct Table {
    /// Empty for the top of the file.
    pub name: &'static str,
    pub(super) keys: &'static [SettingKey],
}

pub(super) struct SettingKey {
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: SettingType,
}

/// A key with its table.
pub struct Setting {
    pub table: Table,
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: SettingType,
}

#[derive(Clone, Copy)]
pub enum SettingType {
    Bool,
    Whole,
    Number,
    Text,
    Size,
    Folders,
    Choice(&'static [&'static str]),
    Table(Table),
}

/// A Rust type that a key may have.
pub(super) trait SettingValue {
    const TYPE: SettingType;
}

impl<T: SettingValue> SettingValue for Option<T> {
    const TYPE: SettingType = T::TYPE;
}

impl SettingValue for bool {
    const TYPE: SettingType = SettingType::Bool;
}

impl SettingValue for u32 {
    const TYPE: SettingType = SettingType::Whole;
}

impl SettingValue for f64 {
    const TYPE: SettingType = SettingType::Number;
}

impl SettingValue for String {
    const TYPE: SettingType = SettingType::Text;
}

impl SettingValue for [u32; 2] {
    const TYPE: SettingType = SettingType::Size;
}

impl SettingValue for Vec<PathBuf> {
    const TYPE: SettingType = SettingType::Folders;
}

impl Table {
    pub fn settings(self) -> impl Iterator<Item = Setting> {
        self.keys.iter().map(move |key| Setting {
            table: self,
            name: key.name,
            doc: key.doc.trim(),
            kind: key.kind,
        })
    }

    pub fn setting(self, name: &str) -> Option<Setting> {
        self.settings().find(|setting| setting.name == name)
    }
}

impl Setting {
    /// Such as `export.fps`.
    pub fn path(&self) -> String {
        if self.table.name.is_empty() {
            self.name.into()
        } else {
            format!("{}.{}", self.table.name, self.name)
        }
    }

    /// What its value must be, in words.
    pub fn wanted(&self) -> String {
        match &self.kind {
            SettingType::Bool => "`true` or `false`".into(),
            SettingType::Whole => "a whole number, at least 0".into(),
            SettingType::Number => "a number, such as `30` or `29.97`".into(),
            SettingType::Text => "a string in straight double quotes".into(),
            SettingType::Size => {
                "two whole numbers in square brackets, such as `[1280, 720]`".into()
            }
            SettingType::Folders => "a list of folders, such as `[\"art\"]`".into(),
            SettingType::Choice(choices) => choices
                .iter()
                .map(|choice| format!("`\"{choice}\"`"))
                .collect::<Vec<_>>()
                .join(" or "),
            SettingType::Table(table) => {
                format!("a table, which begins with the line `[{}]`", table.name)
            }
        }
    }
}
