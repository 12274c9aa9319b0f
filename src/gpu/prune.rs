//! Empties the branches that a pipeline's constants rule out. A driver would do so only after it has
//! inlined all that they call, which can be most of its time.

use wgpu::naga::{
    Arena, Block, Constant, Expression, Handle, Literal, LocalVariable, Module, Statement,
};

pub fn prune_branches(module: &mut Module) {
    let called = module.functions.iter_mut().map(|(_, function)| function);
    let entries = module
        .entry_points
        .iter_mut()
        .map(|entry| &mut entry.function);
    for function in called.chain(entries) {
        let mut pruner = Pruner {
            constants: &module.constants,
            globals: &module.global_expressions,
            expressions: &function.expressions,
            locals: &function.local_variables,
            has_result: function.result.is_some(),
            decided: Vec::new(),
        };
        pruner.prune(&mut function.body);
        // A name would keep what it names.
        function.named_expressions.clear();
    }
}

struct Pruner<'a> {
    constants: &'a Arena<Constant>,
    globals: &'a Arena<Expression>,
    expressions: &'a Arena<Expression>,
    locals: &'a Arena<LocalVariable>,
    has_result: bool,
    /// The results of those `&&` and `||` that are known, each by its variable.
    decided: Vec<(Handle<LocalVariable>, bool)>,
}

impl Pruner<'_> {
    fn value_of(&self, condition: Handle<Expression>) -> Option<bool> {
        let expression = match &self.expressions[condition] {
            Expression::Constant(constant) => &self.globals[self.constants[*constant].init],
            Expression::Load { pointer } => {
                let Expression::LocalVariable(local) = self.expressions[*pointer] else {
                    return None;
                };
                let found = self.decided.iter().find(|(known, _)| *known == local);
                return found.map(|&(_, value)| value);
            }
            own => own,
        };
        match *expression {
            Expression::Literal(Literal::Bool(value)) => Some(value),
            _ => None,
        }
    }

    /// naga writes `&&` and `||` as an `if` whose branches each set a variable that has no name.
    fn note_result(&mut self, taken: &Block) {
        if let Some(&Statement::Store { pointer, value }) = taken.last()
            && let Expression::LocalVariable(local) = self.expressions[pointer]
            && self.locals[local].name.is_none()
            && let Some(result) = self.value_of(value)
        {
            self.decided.push((local, result));
        }
    }

    fn prune(&mut self, block: &mut Block) {
        for statement in block.iter_mut() {
            match statement {
                Statement::If {
                    condition,
                    accept,
                    reject,
                } => {
                    self.prune(accept);
                    self.prune(reject);
                    let (taken, other) = match self.value_of(*condition) {
                        Some(true) => (accept, reject),
                        Some(false) => (reject, accept),
                        None => continue,
                    };
                    self.note_result(taken);
                    // Where both return, emptying one would leave a way that returns nothing.
                    if !(may_return(taken) && may_return(other)) {
                        *other = Block::new();
                    } else if !self.has_result {
                        *other = Block::from_vec(vec![Statement::Return { value: None }]);
                    }
                }
                Statement::Block(inner) | Statement::Loop { body: inner, .. } => self.prune(inner),
                _ => {}
            }
        }
    }
}

fn may_return(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Return { .. } => true,
        Statement::If { accept, reject, .. } => may_return(accept) || may_return(reject),
        Statement::Block(inner) | Statement::Loop { body: inner, .. } => may_return(inner),
        Statement::Switch { cases, .. } => cases.iter().any(|case| may_return(&case.body)),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use wgpu::naga::{
        compact::{KeepUnused, compact},
        front::wgsl::parse_str,
    };

    use super::*;

    fn calls_other(body: &str) -> bool {
        let text = format!(
            "const YES = true; const NO = false;
            fn other() {{}}
            @compute @workgroup_size(1)
            fn main(@builtin(local_invocation_index) index: u32) {{ let maybe = index > 0u; {body} }}"
        );
        let mut module = parse_str(&text).unwrap();
        prune_branches(&mut module);
        compact(&mut module, KeepUnused::No);
        !module.functions.is_empty()
    }

    #[test]
    fn only_what_can_never_run_is_dropped() {
        for dead in [
            "if NO { other(); }",
            "if NO && maybe { other(); }",
            "if YES || maybe {} else { other(); }",
        ] {
            assert!(!calls_other(dead), "{dead}");
        }
        for live in [
            "if YES && maybe { other(); }",
            "if NO || maybe { other(); }",
            "if maybe && YES {} else { other(); }",
            "var own = true; if YES { own = false; } own = maybe; if own { other(); }",
        ] {
            assert!(calls_other(live), "{live}");
        }
    }
}
