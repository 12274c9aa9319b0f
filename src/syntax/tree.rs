//! The spanned tree.

use std::{
    fmt,
    hash::{Hash, Hasher},
    mem,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use rustc_hash::FxHasher;

use crate::diagnostic::Span;

/// Clones share all that they hold. Changing a part of one copies only the values on the way to it.
#[derive(Clone, Debug)]
pub struct Value(Arc<ValueParts>);

#[derive(Clone, Debug)]
pub struct ValueParts {
    pub span: Span,
    pub kind: Kind,
}

impl Deref for Value {
    type Target = ValueParts;

    fn deref(&self) -> &ValueParts {
        &self.0
    }
}

impl DerefMut for Value {
    fn deref_mut(&mut self) -> &mut ValueParts {
        Arc::make_mut(&mut self.0)
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    Bool(bool),
    Number(f64),
    Text(String),
    /// `(1, 2)` or `Random(1, 2)`.
    Tuple(Option<String>, Vec<Value>),
    /// `(a: 1)` or `Name(a: 1)`. A bare `Name` has no fields.
    Record(Option<String>, Vec<Field>),
    List(Vec<Value>),
    Map(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    pub key_span: Span,
    pub value: Value,
}

impl Value {
    pub fn new(span: Span, kind: Kind) -> Self {
        Self(Arc::new(ValueParts { span, kind }))
    }

    /// The same for all its clones that have not been changed, and for no other living value.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Whether one is an unchanged clone of the other.
    pub fn is(&self, other: &Self) -> bool {
        self.address() == other.address()
    }

    /// Whether both mean the same, and each part is written at the same place.
    pub fn is_written_as(&self, other: &Self) -> bool {
        let has_same_place =
            |a: &Span, b: &Span| Arc::ptr_eq(&a.source, &b.source) && a.range == b.range;
        let parts_agree = || {
            self.parts()
                .zip(other.parts())
                .all(|(a, b)| a.is_written_as(b))
        };
        self.is(other)
            || (has_same_place(&self.span, &other.span) && self.same_as(other) && parts_agree())
    }

    /// Its items, or its fields' values.
    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        let of_fields = self.fields().iter().map(|field| &field.value);
        self.items().iter().chain(of_fields)
    }

    /// The identifier before the parentheses, or a bare keyword.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Tuple(name, _) | Kind::Record(name, _) => name.as_deref(),
            _ => None,
        }
    }

    /// The span of [`Self::name`], or of the whole value if it has none.
    pub fn name_span(&self) -> Span {
        let start = self.span.range.start;
        self.name().map_or(self.span.clone(), |name| {
            Span::new(&self.span.source, start..start + name.len())
        })
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// For `Param("name")`: the name.
    pub fn param_name(&self) -> Option<&str> {
        let first = self.items().first();
        first.filter(|_| self.name() == Some("Param"))?.text()
    }

    pub fn number(&self) -> Option<f64> {
        match self.kind {
            Kind::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn fields(&self) -> &[Field] {
        match &self.kind {
            Kind::Record(_, fields) | Kind::Map(fields) => fields,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Value] {
        match &self.kind {
            Kind::Tuple(_, items) | Kind::List(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields()
            .iter()
            .find(|field| field.key == key)
            .map(|field| &field.value)
    }

    /// The span of the field `key`'s value, or of this value's name if the field is not written.
    pub fn span_of(&self, key: &str) -> Span {
        self.get(key)
            .map_or_else(|| self.name_span(), |value| value.span.clone())
    }

    /// What sort of value this is, for "expected …, found …".
    pub fn describe(&self) -> String {
        match &self.kind {
            Kind::Bool(_) | Kind::Number(_) => format!("`{}`", self.span.text()),
            Kind::Text(_) => "a string".into(),
            Kind::Tuple(Some(name), _) | Kind::Record(Some(name), _) => format!("`{name}`"),
            Kind::Tuple(None, items) => format!("{} values in parentheses", items.len()),
            Kind::Record(None, _) => "named fields".into(),
            Kind::List(_) => "a list".into(),
            Kind::Map(_) => "a map".into(),
        }
    }

    /// Whether it is a number such as `0xff8800`, which stands for a colour.
    pub fn is_hex(&self) -> bool {
        matches!(self.kind, Kind::Number(_)) && self.span.text().starts_with("0x")
    }

    /// A hash of what it means, wherever it is written.
    pub fn content_key(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.hash_content(&mut hasher);
        hasher.finish()
    }

    fn hash_content(&self, hasher: &mut FxHasher) {
        (mem::discriminant(&self.kind), self.name(), self.text()).hash(hasher);
        match self.kind {
            Kind::Bool(flag) => flag.hash(hasher),
            Kind::Number(number) => number.to_bits().hash(hasher),
            _ => (self.items().len() + self.fields().len()).hash(hasher),
        }
        self.items()
            .iter()
            .for_each(|item| item.hash_content(hasher));
        for field in self.fields() {
            field.key.hash(hasher);
            field.value.hash_content(hasher);
        }
    }

    /// Whether both mean the same, wherever and however they are written.
    pub fn same_as(&self, other: &Value) -> bool {
        let items = |a: &[Value], b: &[Value]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same_as(b))
        };
        // A parameter that nothing uses is never checked, so it may repeat a key or hold NaN.
        let in_order = |a: &[Field]| a.iter().zip(other.fields()).all(|(a, b)| a.key == b.key);
        let fields = |a: &[Field]| match a.len() == other.fields().len() {
            true if in_order(a) => a
                .iter()
                .zip(other.fields())
                .all(|(a, b)| a.value.same_as(&b.value)),
            as_many => {
                as_many
                    && a.iter()
                        .all(|a| other.get(&a.key).is_some_and(|b| a.value.same_as(b)))
            }
        };
        match (&self.kind, &other.kind) {
            (Kind::Bool(a), Kind::Bool(b)) => a == b,
            (Kind::Number(a), Kind::Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Kind::Text(a), Kind::Text(b)) => a == b,
            (Kind::Tuple(m, a), Kind::Tuple(n, b)) => m == n && items(a, b),
            (Kind::Record(m, a), Kind::Record(n, _)) => m == n && fields(a),
            (Kind::List(a), Kind::List(b)) => items(a, b),
            (Kind::Map(a), Kind::Map(_)) => fields(a),
            _ => false,
        }
    }
}

/// One line of RON, with each number and string as its author wrote it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.name().unwrap_or_default();
        let items = || {
            self.items()
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let fields = |quoted: bool| {
            let key = |field: &Field| {
                if quoted {
                    format!("{:?}", field.key)
                } else {
                    field.key.clone()
                }
            };
            self.fields()
                .iter()
                .map(|field| format!("{}: {}", key(field), field.value))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match &self.kind {
            Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) => f.write_str(self.span.text()),
            Kind::Record(Some(_), fields) if fields.is_empty() => f.write_str(name),
            Kind::Tuple(..) => write!(f, "{name}({})", items()),
            Kind::Record(..) => write!(f, "{name}({})", fields(false)),
            Kind::List(_) => write!(f, "[{}]", items()),
            Kind::Map(_) => write!(f, "{{{}}}", fields(true)),
        }
    }
}
