//! The player's methods for parameters that change as a game runs.

use glam::Vec4;

use super::Player;
use crate::{
    Error,
    diagnostic::Diagnostic,
    live::{
        param::{Color, ParamHandle, ParamValue},
        spawner::InstanceHandle,
    },
    scene::{DrivenParam, ParamKind, path::Edit},
    syntax::{Kind, Value},
    world::LATE,
};

impl Player {
    /// Makes a parameter ready to be driven, such as `heat`, or `torch/heat` within an include. That
    /// loads the scene once, so keep the handle. One that cannot be driven says why.
    ///
    /// ```
    /// let scene = r#"Scene(params: {"throttle": 300}, nodes: [Emitter(rate: Param("throttle"))])"#;
    /// let mut player = fxrun::Player::from_text(scene)?;
    /// let throttle = player.param("throttle")?;
    /// player.advance(1.0 / 60.0);
    /// player.drive(throttle, 0.0)?;
    /// # Ok::<(), fxrun::Error>(())
    /// ```
    pub fn param(&mut self, name: &str) -> Result<ParamHandle, Error> {
        let driven = &self.document.loader.driven;
        if let Some(slot) = driven.iter().position(|param| param.path == name) {
            return self.kind_of(ParamHandle(slot)).map(|_| ParamHandle(slot));
        }
        self.check_declared(name)?;
        let slot = driven.len();
        let mut wanted = driven.clone();
        wanted.push(DrivenParam {
            path: name.into(),
            longest: 0.0,
        });
        self.load_for_driving(wanted, slot)?;
        Ok(ParamHandle(slot))
    }

    /// Gives a parameter a value from now on, and changes nothing before. It loads nothing, unless it
    /// makes something live longer than it has so far.
    pub fn drive(&mut self, param: ParamHandle, value: impl Into<ParamValue>) -> Result<(), Error> {
        let components = self.admit(param, value.into())?;
        let time = self.driving_time();
        let horizon = self.horizon(self.scene.longest_memory) - self.spawner.longest_lag;
        let track = self.events.params.entry(param.0);
        track.set(time, components);
        track.forget_before(horizon);
        Ok(())
    }

    /// The same for one instance, whose own value outranks the player's.
    pub fn drive_instance(
        &mut self,
        instance: InstanceHandle,
        param: ParamHandle,
        value: impl Into<ParamValue>,
    ) -> Result<(), Error> {
        self.index_of(instance)?;
        let components = self.admit(param, value.into())?;
        let time = self.driving_time();
        let (spawn, horizon) = self.instance_mut(instance)?;
        let track = spawn.params.entry(param.0);
        track.set(time, components);
        track.forget_before(horizon);
        Ok(())
    }

    /// Drives each `NAME=VALUE`, whose value is written as in a scene: all of them, or none.
    pub fn drive_all(&mut self, assignments: &[impl AsRef<str>]) -> Result<(), Error> {
        let mut all = Vec::new();
        for assignment in assignments {
            let edit = Edit::parse(assignment.as_ref(), "drive")?;
            let Some(value) = edit.value().and_then(plain_value) else {
                let message = "a driven value is a plain number, vector, colour, `true` or `false`";
                return Err(Diagnostic::error(message).at(&edit.span).into());
            };
            let param = self.param(&edit.path)?;
            self.admit(param, value)?;
            all.push((param, value));
        }
        all.into_iter()
            .try_for_each(|(param, value)| self.drive(param, value))
    }

    /// A value as its track will hold it, once the scene is ready for that.
    pub(super) fn admit(&mut self, param: ParamHandle, value: ParamValue) -> Result<Vec4, Error> {
        let kind = self.kind_of(param)?;
        let driven = &self.document.loader.driven;
        let components = value.components(&driven[param.0].path, kind, self.scene.is_linear())?;
        let seconds = components.x.max(components.y);
        if self.scene.driven[param.0]
            .longest
            .is_some_and(|longest| seconds > longest)
        {
            let mut wanted = driven.clone();
            wanted[param.0].longest = 2.0 * seconds;
            self.load_for_driving(wanted, param.0)?;
        }
        Ok(components)
    }

    /// The time for a value that is driven now. If this instant has been drawn, that is [`LATE`]: drawing
    /// again shows the value, but a later seek back here shows the frame as it was first drawn.
    pub(super) fn driving_time(&mut self) -> f64 {
        if !self.clock.is_drawn {
            return self.time();
        }
        self.events.shows_late_at = Some(self.clock.now);
        self.time() + LATE
    }

    fn kind_of(&self, param: ParamHandle) -> Result<ParamKind, Error> {
        let found = self.scene.driven.get(param.0).ok_or(Error::StaleHandle)?;
        let refuse =
            |cause: &Diagnostic| refusal(&self.document.loader.driven[param.0].path, cause);
        found.kind.as_ref().copied().map_err(refuse)
    }

    /// Changes nothing unless the parameter in `slot` can then be driven.
    fn load_for_driving(&mut self, wanted: Vec<DrivenParam>, slot: usize) -> Result<(), Error> {
        let name = wanted[slot].path.clone();
        let before = std::mem::replace(&mut self.document.loader.driven, wanted);
        let edits = self.edit_history();
        let loaded = self.change(|document, room| {
            let scene = document.replace(&edits, room)?;
            match &scene.driven[slot].kind {
                Ok(_) => Ok(scene),
                Err(cause) => Err(refusal(&name, cause)),
            }
        });
        if loaded.is_err() {
            self.document.loader.driven = before;
        }
        loaded
    }

    fn check_declared(&self, name: &str) -> Result<(), Diagnostic> {
        let files = self.scene.trees.iter();
        let declared = files.flat_map(|(prefix, tree)| {
            let params = tree.get("params").map_or(&[][..], Value::fields);
            params
                .iter()
                .map(move |field| format!("{prefix}{}", field.key))
        });
        let names: Vec<_> = declared.collect();
        if names.iter().any(|own| own == name) {
            return Ok(());
        }
        Err(Diagnostic::error(format!("no parameter is named `{name}`")).suggest(name, names))
    }
}

fn refusal(name: &str, cause: &Diagnostic) -> Error {
    let mut report = cause.clone();
    report.message = format!("`{name}` cannot be driven: {}", cause.message);
    report.hints = vec!["`set` and `spawn_with` can give it a value, by loading the scene".into()];
    report.into()
}

fn plain_value(value: &Value) -> Option<ParamValue> {
    let number = |item: &Value| match item.kind {
        Kind::Number(number) => Some(number as f32),
        _ => None,
    };
    Some(match &value.kind {
        &Kind::Bool(is_on) => is_on.into(),
        &Kind::Number(rgb) if value.is_hex() => Color::hex(rgb as u32).into(),
        Kind::Text(css) => Color::css(css)?.into(),
        Kind::Tuple(None, items) => {
            let numbers: Option<Vec<_>> = items.iter().map(number).collect();
            ParamValue::of_numbers(&numbers?)?
        }
        _ => number(value)?.into(),
    })
}
