//! One shader file, checked without a GPU.

use std::{
    collections::HashSet,
    error::Error,
    hash::{Hash, Hasher},
    sync::Arc,
};

use wgpu::naga::{self, Expression, Statement};

use super::{Header, glue, wgsl};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    value::hash,
};

/// The functions through which an effect reads its input.
pub(super) const SOURCES: [&str; 3] = ["source", "source_clamped", "source_nearest"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Effect,
    Material,
}

#[derive(Debug)]
pub struct Shader {
    /// Identifies the code. Comments and the header's defaults and docs are left out.
    pub key: u64,
    pub role: Role,
    pub source: Arc<Source>,
    pub header: Header,
    /// What it declares at module level.
    pub(super) declared: HashSet<String>,
    /// It reads its input only at its own pixel, so it can join the pass before it.
    pub pointwise: bool,
    /// It reads the clock, so its results cannot be kept from frame to frame.
    pub uses_time: bool,
    pub is_built_in: bool,
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Shader {}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Shader {
    pub fn new(source: Arc<Source>, role: Role) -> Result<Self, Diagnostic> {
        let header = Header::parse(&source)?;
        let text = &source.text;
        let symbols = wgsl::symbols(text);
        let declared = symbols
            .iter()
            .filter(|symbol| symbol.declares)
            .map(|symbol| symbol.name.to_owned())
            .collect();
        let code: Vec<&str> = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("//") || line.contains("*/"))
            .collect();
        let uses_time = code.iter().any(|line| {
            [
                "time", "tick", "cycles", "drift", "seconds", "fraction", "loop_",
            ]
            .iter()
            .any(|w| line.contains(w))
        });
        let mut shader = Self {
            key: 0,
            role,
            source: source.clone(),
            header,
            declared,
            pointwise: false,
            uses_time,
            is_built_in: false,
        };
        let interface = glue::interface_for_check(&shader);
        shader.key = hash::key((
            &code,
            &interface,
            (
                shader.header.space,
                shader.header.fades_itself,
                shader.header.runs_at_zero.is_some(),
            ),
            shader
                .header
                .blurs
                .values()
                .map(|blur| &blur.of)
                .collect::<Vec<_>>(),
        ));

        let provided = wgsl::symbols(&interface);
        let is_provided = |name: &str| {
            name.starts_with("fxrun_")
                || provided
                    .iter()
                    .any(|symbol| symbol.declares && symbol.name == name)
        };
        if let Some(clash) = symbols
            .iter()
            .find(|symbol| symbol.declares && is_provided(symbol.name))
        {
            let message = format!(
                "fxrun declares `{}` for you, so this needs another name",
                clash.name
            );
            return Err(Diagnostic::error(message).at(&Span::new(&source, clash.range.clone())));
        }
        let module = shader.validate(&interface)?;
        shader.pointwise = reads_own_pixel_only(&module);
        Ok(shader)
    }

    /// The file comes first and unchanged, so naga's spans are the user's own.
    fn validate(&self, interface: &str) -> Result<naga::Module, Diagnostic> {
        let library = wgsl::library();
        let own: HashSet<_> = wgsl::symbols(&library)
            .into_iter()
            .filter(|symbol| symbol.declares)
            .map(|symbol| symbol.name)
            .collect();
        let rest = format!("{interface}\n{library}\n{}", glue::caller_for_check(self));
        let rest = wgsl::rename(&rest, |name| {
            (own.contains(name) && self.declared.contains(name)).then(|| format!("fxrun_{name}"))
        });
        let whole = format!("{}\n{rest}", self.source.text);

        let module = naga::front::wgsl::parse_str(&whole).map_err(|error| {
            // What is left open at the file's end would otherwise be blamed on the text after it.
            let alone = naga::front::wgsl::parse_str(&self.source.text).err();
            let is_beyond = error.labels().all(|(span, _)| self.place(span).is_none());
            let error = alone
                .filter(|alone| is_beyond && !alone.message().starts_with("no definition"))
                .unwrap_or(error);
            let found = self.report(error.message().into(), error.labels().map(|(span, _)| span));
            let found = error.notes().fold(found, Diagnostic::hint);
            match found
                .span
                .clone()
                .filter(|_| error.message().starts_with("no definition"))
            {
                Some(span) => {
                    let names = wgsl::symbols(&whole).into_iter().map(|symbol| symbol.name);
                    let near = |name: &&str| {
                        *name != span.text()
                            && strsim::normalized_damerau_levenshtein(name, span.text()) > 0.5
                    };
                    found.suggest(span.text(), names.filter(near))
                }
                None => match found
                    .span
                    .clone()
                    .filter(|span| self.source.text[..span.range.start].ends_with("params."))
                {
                    Some(span) => found.suggest(span.text(), self.header.params.keys()),
                    None => found,
                },
            }
        })?;
        for (handle, global) in module.global_variables.iter() {
            let span = module.global_variables.get_span(handle);
            if global.space != naga::AddressSpace::Private && self.place(span).is_some() {
                return Err(self
                    .report("a shader cannot declare resources".into(), [span])
                    .hint("declare parameters and textures in the header"));
            }
        }
        if module.entry_points.len() > 1 || !module.overrides.is_empty() {
            return Err(self.report(
                "a shader cannot declare entry points or overrides".into(),
                [],
            ));
        }
        let flags = naga::valid::ValidationFlags::all() - naga::valid::ValidationFlags::BINDINGS;
        naga::valid::Validator::new(flags, naga::valid::Capabilities::empty())
            .validate(&module)
            .map_err(|error| {
                let causes =
                    std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| {
                        cause.source()
                    });
                let message = causes.last().map(ToString::to_string).unwrap_or_default();
                let mut spans: Vec<_> = error.spans().map(|(span, _)| *span).collect();
                spans.reverse();
                let derivative = wgsl::symbols(&self.source.text)
                    .into_iter()
                    .find(|s| ["dpd", "fwidth"].iter().any(|d| s.name.starts_with(d)));
                match derivative.filter(|_| message.contains("forbidden")) {
                    Some(symbol) => Diagnostic::error(format!(
                        "`{}` is not available: shaders also run as compute passes",
                        symbol.name
                    ))
                    .at(&Span::new(&self.source, symbol.range))
                    .hint("a device pixel is `1.0 / fx.density` wide"),
                    None => self.report(message, spans),
                }
            })?;
        Ok(module)
    }

    fn place(&self, span: naga::Span) -> Option<Span> {
        span.to_range()
            .filter(|range| range.start < self.source.text.len())
            .map(|range| Span::new(&self.source, range))
    }

    fn report(&self, message: String, spans: impl IntoIterator<Item = naga::Span>) -> Diagnostic {
        let found = Diagnostic::error(message);
        if let Some(span) = spans.into_iter().find_map(|span| self.place(span)) {
            return found.at(&span);
        }
        let end = self.source.text.trim_end().len();
        let signature = match self.role {
            Role::Effect => "fn effect(p: vec2f) -> vec4f",
            Role::Material => "fn material(particle: Particle) -> vec4f",
        };
        found.at(&Span::new(&self.source, end..end)).hint(format!(
            "the file must define `{signature}` and close every bracket"
        ))
    }
}

/// Whether only `effect` reads the input, and only at the very point that it was given.
fn reads_own_pixel_only(module: &naga::Module) -> bool {
    let name = |function: &naga::Function| function.name.clone().unwrap_or_default();
    module.functions.iter().all(|(_, caller)| {
        let is_effect = name(caller) == "effect";
        all_calls(
            &caller.body,
            &|callee, arguments| match name(&module.functions[callee]).as_str() {
                "effect" => false,
                called if SOURCES.contains(&called) => {
                    is_effect
                        && matches!(
                            caller.expressions[arguments[0]],
                            Expression::FunctionArgument(0)
                        )
                }
                _ => true,
            },
        )
    })
}

type CallTest<'a> = dyn Fn(naga::Handle<naga::Function>, &[naga::Handle<Expression>]) -> bool + 'a;

fn all_calls(block: &naga::Block, test: &CallTest) -> bool {
    block.iter().all(|statement| match statement {
        Statement::Call {
            function,
            arguments,
            ..
        } => test(*function, arguments),
        Statement::Block(inner) => all_calls(inner, test),
        Statement::If {
            accept: a,
            reject: b,
            ..
        }
        | Statement::Loop {
            body: a,
            continuing: b,
            ..
        } => all_calls(a, test) && all_calls(b, test),
        Statement::Switch { cases, .. } => cases.iter().all(|case| all_calls(&case.body, test)),
        _ => true,
    })
}
