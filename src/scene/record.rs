//! Declares a field once: its name, type, default, range and sentence. Decoding, paths, the
//! schema, the reference, completion and the inspector all read that declaration.

pub use super::decode::info::{FieldInfo, RecordInfo, Rule, Type};
use super::decode::{
    Decode, Decoder,
    fields::{field_names, read_fields},
    hint_for_record,
};
use crate::{
    diagnostic::Source,
    syntax::{self, Kind, Value},
};

/// A struct made by [`record!`].
pub trait Record: Clone + Default {
    fn info() -> &'static RecordInfo;

    /// Decodes one field, or returns false if there is none of that name.
    fn set(&mut self, name: &str, value: &Value, decoder: &mut Decoder) -> bool;
}

pub(super) fn read_record<T: Record>(value: &Value, decoder: &mut Decoder) -> Option<T> {
    let info = T::info();
    let has_fit_name = value.name().is_none_or(|name| name == info.name);
    if !matches!(value.kind, Kind::Record(..)) || !has_fit_name {
        let first = info.fields.first().map_or("", |field| &field.name);
        let wanted = format!("named fields, as in `({first}: …)`");
        return decoder.must_be_with(&wanted, value, hint_for_record(value));
    }
    let mut record = T::default();
    let known = || field_names(&[info]);
    read_fields(value.fields(), known, decoder, |field, decoder| {
        record.set(&field.key, &field.value, decoder)
    });
    Some(record)
}

/// The value of a default that is written as RON.
pub(super) fn default_of<T: Decode>(ron: &str) -> T {
    let decoded = if ron.is_empty() {
        T::absent()
    } else {
        let parsed = syntax::parse(&Source::new("default", ron));
        parsed.ok().and_then(|value| Decoder::alone(&value))
    };
    decoded.unwrap_or_else(|| panic!("the default `{ron}` suits its field"))
}

/// Declares a struct of scene fields: `name: Type = "default as RON" where RULE;`.
macro_rules! record {
    (@first $first:expr $(, $otherwise:expr)?) => { $first };
    ($(
        $(#[doc = $doc:literal])+
        $name:ident $(as $label:literal)? {$(
            $(#[doc = $field_doc:literal])+
            $field:ident: $kind:ty = $default:literal $(where $rule:expr)?;
        )*}
    )+) => {$(
        $(#[doc = $doc])+
        #[derive(Clone)]
        pub struct $name {
            $($(#[doc = $field_doc])+ pub $field: $kind,)*
        }

        // The block keeps these imports from the file that uses the macro.
        const _: () = {
            use std::sync::LazyLock;

            #[allow(unused_imports)]
            use $crate::{
                scene::{
                    decode::{Decode, Decoder, fields::read_field},
                    record::{FieldInfo, Record, RecordInfo, Rule, Type, default_of, read_record},
                },
                syntax::Value,
            };

            impl Default for $name {
                fn default() -> Self {
                    static DEFAULT: LazyLock<$name> = LazyLock::new(|| $name {
                        $($field: default_of($default),)*
                    });
                    DEFAULT.clone()
                }
            }

            impl Record for $name {
                fn info() -> &'static RecordInfo {
                    static INFO: LazyLock<RecordInfo> = LazyLock::new(|| RecordInfo {
                        name: record!(@first $($label,)? stringify!($name)).into(),
                        doc: concat!($($doc),+).trim().into(),
                        fields: vec![$(FieldInfo {
                            name: stringify!($field).into(),
                            doc: concat!($($field_doc),+).trim().into(),
                            default: $default.into(),
                            rule: record!(@first $($rule,)? Rule::ANY),
                            kind: <$kind as Decode>::kind(),
                        },)*],
                    });
                    &INFO
                }

                #[allow(unused_variables)]
                fn set(&mut self, name: &str, value: &Value, decoder: &mut Decoder) -> bool {
                    $(if name == stringify!($field) {
                        let rule = record!(@first $($rule,)? Rule::ANY);
                        read_field(name, rule, value, &mut self.$field, decoder);
                        return true;
                    })*
                    false
                }
            }

            impl Decode for $name {
                fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
                    read_record(value, decoder)
                }

                fn kind() -> Type {
                    Type::Record(Self::info())
                }
            }
        };
    )+};
}

pub(super) use record;
