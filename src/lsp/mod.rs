//! The language server: errors as you type, completion, hover, colour swatches, names and formatting. This file keeps
//! the protocol's life cycle.

mod document;
mod editing;
mod files;
mod reports;
mod server;
mod uri;

use anyhow::{anyhow, ensure};
use lsp_server::{Connection, ErrorCode, Message, Request, Response};
use lsp_types::{
    notification::{Exit, Notification as _},
    request::{Initialize, Request as _, Shutdown},
};
use server::LanguageServer;

#[derive(Clone, Copy, PartialEq)]
enum Lifecycle {
    Starting,
    Serving,
    ShutDown,
}

/// Serves until the editor says `exit` or goes away.
pub fn serve() -> anyhow::Result<()> {
    let (connection, threads) = Connection::stdio();
    let send = |message: Message| {
        connection
            .sender
            .send(message)
            .map_err(|_| anyhow!("the editor has gone"))
    };
    let mut server = LanguageServer::default();
    let mut stage = Lifecycle::Starting;
    loop {
        match connection.receiver.recv_timeout(server.pause()) {
            Ok(Message::Request(request)) => send(respond(&server, &mut stage, request).into())?,
            Ok(Message::Notification(news)) if news.method == Exit::METHOD => break,
            Ok(Message::Notification(news)) if stage == Lifecycle::Serving => server.take_in(news),
            Ok(_) => {}
            Err(error) if error.is_disconnected() => break,
            Err(_) if stage == Lifecycle::Serving => server
                .check_if_stale()
                .into_iter()
                .try_for_each(|news| send(news.into()))?,
            Err(_) => {}
        }
    }
    drop(connection);
    threads.join()?;
    // The protocol asks for exit status 1 here.
    ensure!(
        stage == Lifecycle::ShutDown,
        "the editor left without asking for a shutdown"
    );
    Ok(())
}

fn respond(server: &LanguageServer, stage: &mut Lifecycle, request: Request) -> Response {
    let refuse =
        |code: ErrorCode, why: &str| Response::new_err(request.id.clone(), code as i32, why.into());
    match (*stage, request.method.as_str()) {
        (Lifecycle::Starting, Initialize::METHOD) => {
            *stage = Lifecycle::Serving;
            Response::new_ok(request.id, server::introduction())
        }
        (Lifecycle::Starting, _) => refuse(
            ErrorCode::ServerNotInitialized,
            "`initialize` must come first",
        ),
        (Lifecycle::Serving, Initialize::METHOD) => {
            refuse(ErrorCode::InvalidRequest, "`initialize` may come only once")
        }
        (Lifecycle::Serving, Shutdown::METHOD) => {
            *stage = Lifecycle::ShutDown;
            Response::new_ok(request.id, ())
        }
        (Lifecycle::Serving, _) => server.answer(request),
        (Lifecycle::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
    }
}
