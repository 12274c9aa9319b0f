//! Reads a shader file and checks it without a GPU, with errors at the user's own lines.

use std::{collections::HashSet, error::Error, sync::Arc};

use wgpu::naga::{
    self,
    front::wgsl::{ParseError, parse_str},
    valid::{Capabilities, ValidationError, ValidationFlags, Validator},
};

use super::{
    Header, ParamType, PassFrame, Role, Shader, glue, pointwise::reads_own_pixel_only, wgsl,
};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    value::hash,
};

/// Code that reads the clock holds one of these. A false alarm only costs a cached result.
const CLOCK_WORDS: [&str; 7] = [
    "time", "tick", "cycles", "drift", "seconds", "fraction", "loop_",
];
/// How the names of WGSL's derivative functions begin.
const DERIVATIVES: [&str; 2] = ["dpd", "fwidth"];

impl Shader {
    pub fn new(source: Arc<Source>, role: Role) -> Result<Self, Diagnostic> {
        let code = lines_of_code(&source.text);
        let mut shader = Self {
            key: 0,
            role,
            source: source.clone(),
            header: Header::parse(&source)?,
            declared: wgsl::declared(&source.text)
                .into_iter()
                .map(str::to_owned)
                .collect(),
            pointwise: false,
            uses_time: reads_clock(&source.text, &code, role),
            has_loops: !wgsl::loop_bodies(&source.text).is_empty(),
            is_built_in: false,
        };
        let interface = glue::interface_for_check(&shader);
        shader.key = key(&shader.header, &code, &interface);

        let checker = Checker { shader: &shader };
        checker.check_role()?;
        checker.check_stages()?;
        checker.check_names(&interface)?;
        let module = checker.parse(&interface)?;
        checker.check_declarations(&module)?;
        checker.validate(&module)?;
        shader.pointwise = reads_own_pixel_only(&module);
        Ok(shader)
    }
}

fn reads_clock(text: &str, code: &[&str], role: Role) -> bool {
    if role == Role::Behavior {
        // Every `update` mentions its seconds.
        let mut symbols = wgsl::symbols(text).into_iter();
        return symbols.any(|symbol| matches!(symbol.name, "fx" | "cycles" | "drift"));
    }
    let mentions_clock = |line: &&str| CLOCK_WORDS.iter().any(|word| line.contains(word));
    code.iter().any(mentions_clock)
}

fn lines_of_code(text: &str) -> Vec<&str> {
    // A line that looks like a comment may end a block comment, and go on with code.
    let is_code = |line: &&str| !line.starts_with("//") || line.contains("*/");
    text.lines().map(str::trim).filter(is_code).collect()
}

/// A hash of all that decides the generated WGSL.
fn key(header: &Header, code: &[&str], interface: &str) -> u64 {
    let blending = (
        header.space,
        header.fades_itself,
        header.runs_at_zero.is_some(),
    );
    let blur_inputs: Vec<_> = header.blurs.values().map(|blur| &blur.of).collect();
    let stages: Vec<_> = header.stages.values().map(|stage| &stage.of).collect();
    hash::key((
        code,
        interface,
        blending,
        blur_inputs,
        stages,
        header.extends_edge,
    ))
}

struct Checker<'a> {
    shader: &'a Shader,
}

impl Checker<'_> {
    fn text(&self) -> &str {
        &self.shader.source.text
    }

    /// Some parameters suit only an effect, and some only a material.
    fn check_role(&self) -> Result<(), Diagnostic> {
        for (name, param) in &self.shader.header.params {
            let cause = match self.shader.role {
                Role::Effect | Role::Behavior if param.mipmaps => {
                    "has `mipmaps`, which only a material can use"
                }
                Role::Material | Role::Behavior if param.kind == ParamType::Node => {
                    "is a node, which only an effect can read"
                }
                _ => continue,
            };
            let start = self.text().find(name).unwrap_or(0);
            let span = Span::new(&self.shader.source, start..start + name.len());
            return Err(Diagnostic::error(format!("in the header: `{name}` {cause}")).at(&span));
        }
        Ok(())
    }

    fn check_stages(&self) -> Result<(), Diagnostic> {
        let stages = &self.shader.header.stages;
        let mut functions = stages.values().map(|stage| stage.of.as_str());
        let is_unfit = |name: &&str| *name == "effect" || !self.shader.declared.contains(*name);
        let Some(name) = functions.find(is_unfit) else {
            return Ok(());
        };
        let start = self.text().find(name).unwrap_or(0);
        let span = Span::new(&self.shader.source, start..start + name.len());
        let message = format!("in the header: a stage cannot be of `{name}`");
        let advice = "name a function of this file, other than `effect`, from `vec2f` to `vec4f`";
        Err(Diagnostic::error(message).at(&span).hint(advice))
    }

    fn check_names(&self, interface: &str) -> Result<(), Diagnostic> {
        let provided = wgsl::declared(interface);
        for symbol in wgsl::symbols(self.text()) {
            let is_taken = symbol.name.starts_with("fxrun_") || provided.contains(symbol.name);
            // A behaviour could otherwise read the whole table, or undo the bound on its loops.
            let is_private =
                self.shader.role == Role::Behavior && symbol.name.starts_with("fxrun_");
            if (symbol.declares && is_taken) || is_private {
                let name = symbol.name;
                let message =
                    format!("fxrun declares `{name}` for you, so this needs another name");
                return Err(
                    Diagnostic::error(message).at(&Span::new(&self.shader.source, symbol.range))
                );
            }
        }
        Ok(())
    }

    /// The file comes first and unchanged, so naga's spans are the user's own.
    fn parse(&self, interface: &str) -> Result<naga::Module, Diagnostic> {
        let library = wgsl::library();
        let caller = glue::caller_for_check(self.shader);
        // A file may declare a name of the library for itself. The library's then steps aside.
        let mut replaceable: HashSet<&str> = wgsl::declared(&library);
        replaceable.insert(PassFrame::LAYOUT.name);
        let rest = wgsl::rename(&format!("{interface}\n{library}\n{caller}"), |name| {
            let is_replaced = replaceable.contains(name) && self.shader.declared.contains(name);
            is_replaced.then(|| format!("fxrun_{name}"))
        });
        let whole = format!("{}\n{rest}", self.text());
        parse_str(&whole).map_err(|error| self.explain_parse_error(error, &whole))
    }

    fn explain_parse_error(&self, mut error: ParseError, whole: &str) -> Diagnostic {
        // What is left open at the file's end would otherwise be blamed on the text after it.
        let is_beyond_file = error.labels().all(|(span, _)| self.in_file(span).is_none());
        if is_beyond_file
            && let Err(alone) = parse_str(self.text())
            && !is_unknown_name(&alone)
        {
            error = alone;
        }
        let spans = error.labels().map(|(span, _)| span);
        let found = self.report(error.message().into(), spans);
        let found = error.notes().fold(found, Diagnostic::hint);

        let Some(span) = found.span.clone() else {
            return found;
        };
        let typed = span.text();
        if is_unknown_name(&error) {
            let is_near = |name: &&str| {
                *name != typed && strsim::normalized_damerau_levenshtein(name, typed) > 0.5
            };
            let names = wgsl::symbols(whole).into_iter().map(|symbol| symbol.name);
            return found.suggest(typed, names.filter(is_near));
        }
        if self.text()[..span.range.start].ends_with("params.") {
            return found.suggest(typed, self.shader.header.params.keys());
        }
        found
    }

    fn check_declarations(&self, module: &naga::Module) -> Result<(), Diagnostic> {
        for (handle, global) in module.global_variables.iter() {
            let span = module.global_variables.get_span(handle);
            if global.space != naga::AddressSpace::Private && self.in_file(span).is_some() {
                let found = self.report("a shader cannot declare resources".into(), [span]);
                return Err(found.hint("declare parameters and textures in the header"));
            }
        }
        // One entry point is the check's own.
        if module.entry_points.len() > 1 || !module.overrides.is_empty() {
            let message = "a shader cannot declare entry points or overrides";
            return Err(self.report(message.into(), []));
        }
        Ok(())
    }

    fn validate(&self, module: &naga::Module) -> Result<(), Diagnostic> {
        // Bindings get their numbers later, when a pipeline is made.
        let flags = ValidationFlags::all() - ValidationFlags::BINDINGS;
        match Validator::new(flags, Capabilities::empty()).validate(module) {
            Ok(_) => Ok(()),
            Err(error) => Err(self.explain_validation_error(&error)),
        }
    }

    fn explain_validation_error(&self, error: &naga::WithSpan<ValidationError>) -> Diagnostic {
        let mut root_cause: &dyn Error = error.as_inner();
        while let Some(cause) = root_cause.source() {
            root_cause = cause;
        }
        let message = root_cause.to_string();

        let is_derivative = |symbol: &wgsl::Symbol| {
            DERIVATIVES
                .iter()
                .any(|start| symbol.name.starts_with(start))
        };
        if message.contains("forbidden")
            && let Some(symbol) = wgsl::symbols(self.text()).into_iter().find(is_derivative)
        {
            let name = symbol.name;
            if self.shader.role == Role::Behavior {
                return Diagnostic::error(format!(
                    "`{name}` is not available: a behaviour has no pixels"
                ))
                .at(&Span::new(&self.shader.source, symbol.range));
            }
            let message = format!("`{name}` is not available: effects also run as compute passes");
            return Diagnostic::error(message)
                .at(&Span::new(&self.shader.source, symbol.range))
                .hint("a device pixel is `1.0 / fx.density` wide");
        }
        // The last span is the narrowest.
        let spans: Vec<_> = error.spans().map(|(span, _)| *span).collect();
        self.report(message, spans.into_iter().rev())
    }

    /// The span, if it is in the user's file and not in the generated text after it.
    fn in_file(&self, span: naga::Span) -> Option<Span> {
        let range = span.to_range()?;
        (range.start < self.text().len()).then(|| Span::new(&self.shader.source, range))
    }

    /// An error at the first of the spans that is in the file, or else at the file's end.
    fn report(&self, message: String, spans: impl IntoIterator<Item = naga::Span>) -> Diagnostic {
        let found = Diagnostic::error(message);
        if let Some(span) = spans.into_iter().find_map(|span| self.in_file(span)) {
            return found.at(&span);
        }
        let end = self.text().trim_end().len();
        let signature = self.shader.role.signature();
        let advice = format!("the file must define `{signature}` and close every bracket");
        found
            .at(&Span::new(&self.shader.source, end..end))
            .hint(advice)
    }
}

fn is_unknown_name(error: &ParseError) -> bool {
    error.message().starts_with("no definition")
}
