//! The language server: errors as you type, completion, hover and colour swatches. This file keeps
//! the protocol's life cycle.

mod colors;
mod complete;
mod document;
mod files;
mod hover;
mod meaning;
mod offers;
mod recognise;
mod reports;
mod server;
mod text;
mod uri;

use anyhow::{anyhow, ensure};
use lsp_server::{Connection, ErrorCode, Message, Request, Response};
use lsp_types::{
    notification::{Exit, Notification as _},
    request::{Initialize, Request as _, Shutdown},
};
use server::LanguageServer;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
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
    let mut stage = Phase::Starting;
    loop {
        match connection.receiver.recv_timeout(server.pause()) {
            Ok(Message::Request(request)) => send(respond(&server, &mut stage, request).into())?,
            Ok(Message::Notification(news)) if news.method == Exit::METHOD => break,
            Ok(Message::Notification(news)) if stage == Phase::Serving => server.take_in(news),
            Ok(_) => {}
            Err(error) if error.is_disconnected() => break,
            Err(_) if stage == Phase::Serving => server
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
        stage == Phase::ShutDown,
        "the editor left without asking for a shutdown"
    );
    Ok(())
}

fn respond(server: &LanguageServer, stage: &mut Phase, request: Request) -> Response {
    let refuse =
        |code: ErrorCode, why: &str| Response::new_err(request.id.clone(), code as i32, why.into());
    match (*stage, request.method.as_str()) {
        (Phase::Starting, Initialize::METHOD) => {
            *stage = Phase::Serving;
            Response::new_ok(request.id, server::introduction())
        }
        (Phase::Starting, _) => refuse(
            ErrorCode::ServerNotInitialized,
            "`initialize` must come first",
        ),
        (Phase::Serving, Initialize::METHOD) => {
            refuse(ErrorCode::InvalidRequest, "`initialize` may come only once")
        }
        (Phase::Serving, Shutdown::METHOD) => {
            *stage = Phase::ShutDown;
            Response::new_ok(request.id, ())
        }
        (Phase::Serving, _) => server.answer(request),
        (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
    }
}
