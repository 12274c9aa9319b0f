//! The inspector: panels around the picture, and the notices that show without them. Every change
//! that it makes is a command, the same as `fxrun ctl` sends.

mod actions;
mod add_menu;
mod axis;
mod common;
mod context;
mod curves;
mod export;
mod fields;
mod gallery;
mod gizmos;
mod gradient;
mod notices;
mod panels;
mod picking;
mod state;
mod status;
mod thumbnails;
mod timeline;
mod tree;
mod viewport;
mod widgets;

pub use self::{
    common::new_context, context::Action, gizmos::Tool, notices::Answer, state::Inspector,
};
