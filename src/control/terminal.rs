//! Errors and warnings as text for a terminal.

use std::io::IsTerminal;

use crate::{Error, Player};

/// An error as the terminal shows it.
pub fn describe(error: &anyhow::Error, colored: bool) -> String {
    if let Some(Error::Scene(found)) = error.downcast_ref() {
        found.render(colored)
    } else {
        format!("error: {error:#}")
    }
}

pub fn is_colored() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}

/// Prints a load's errors, or the scene's warnings.
pub fn report(player: &Player, outcome: Result<(), Error>) {
    match outcome {
        Err(error) => eprintln!("{}", describe(&error.into(), is_colored())),
        Ok(()) if player.warnings().is_empty() => {}
        Ok(()) => eprintln!("{}", player.warnings().render(is_colored())),
    }
}
