//! The language server: errors as you type, completion, hover and colour swatches.

mod colors;
mod complete;
mod document;
mod meaning;
mod outline;

use std::{collections::HashMap, sync::Arc};

use document::Document;
use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use serde_json::{Value, json};

use crate::{Diagnostics, Severity, assets::File, scene::check_part};

#[derive(Default)]
struct Server {
    documents: HashMap<String, Document>,
    /// Whether a document has changed since the last check.
    is_stale: bool,
}

pub fn serve() -> anyhow::Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {"triggerCharacters": ["(", "\"", "[", "{"]},
        "hoverProvider": true,
        "colorProvider": true,
    });
    connection.initialize_finish(
        id,
        json!({"capabilities": capabilities, "serverInfo": {"name": "fxrun", "version": env!("CARGO_PKG_VERSION")}}),
    )?;
    let mut server = Server::default();
    let send = |message| connection.sender.send(message).map_err(|_| anyhow::anyhow!("the editor has gone"));
    loop {
        // A check waits for a pause in the typing, so that completion never queues behind one.
        let pause = std::time::Duration::from_millis(if server.is_stale { 30 } else { 3_600_000 });
        match connection.receiver.recv_timeout(pause) {
            Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => break,
            Ok(Message::Request(request)) => send(Message::Response(match server.answer(&request.method, &request.params) {
                Some(result) => Response::new_ok(request.id, result),
                None => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("{} is not supported", request.method)),
            }))?,
            Ok(Message::Notification(news)) if news.method == "exit" => break,
            Ok(Message::Notification(news)) => server.take_in(&news.method, &news.params).into_iter().try_for_each(send)?,
            Ok(Message::Response(_)) => {}
            Err(error) if error.is_timeout() => server.check().into_iter().try_for_each(send)?,
            Err(_) => break,
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

fn published(uri: &str, diagnostics: Vec<Value>) -> Message {
    Message::Notification(Notification::new("textDocument/publishDiagnostics".into(), json!({"uri": uri, "diagnostics": diagnostics})))
}

impl Server {
    fn take_in(&mut self, method: &str, params: &Value) -> Option<Message> {
        let uri = params["textDocument"]["uri"].as_str()?;
        self.is_stale = true;
        let text = match method {
            "textDocument/didOpen" => &params["textDocument"]["text"],
            "textDocument/didChange" => &params["contentChanges"].as_array()?.last()?["text"],
            "textDocument/didClose" => return self.documents.remove(uri).map(|_| published(uri, Vec::new())),
            _ => return None,
        };
        self.documents.entry(uri.into()).or_insert_with(|| Document::new(uri)).set_text(text.as_str()?);
        None
    }

    /// Checks every open document against the others as they stand in the editor, saved or not.
    fn check(&mut self) -> Vec<Message> {
        self.is_stale = false;
        let file =
            |document: &Document| (document.loader.path.clone(), Arc::new(File::new(&document.loader.path, document.text.clone().into())));
        let open: HashMap<_, _> = self.documents.values().map(file).collect();
        let check = |(uri, document): (&String, &mut Document)| {
            let loader = &mut document.loader;
            loader.assets.forget_files();
            loader.assets.age();
            loader.assets.lent = open.clone();
            let found: Diagnostics =
                check_part(&open[&loader.path]).unwrap_or_else(|| loader.load(&[]).map_or_else(|errors| errors, |scene| scene.warnings));
            let entry = |found: &crate::Diagnostic| {
                let own = found.span.as_ref().filter(|span| span.source.path == document.loader.path);
                let elsewhere = found.span.as_ref().filter(|_| own.is_none());
                // What is wrong in another file shows where this one names it.
                let named = elsewhere.and_then(|span| {
                    let name = span.source.path.file_name()?.to_str()?;
                    document.text.find(name).map(|start| start..start + name.len())
                });
                let place =
                    elsewhere.map(|span| format!("{}:{}: ", span.source.path.display(), span.line_and_column().0)).unwrap_or_default();
                json!({
                    "range": document.range(own.map(|span| span.range.clone()).or(named).unwrap_or(0..0)),
                    "severity": if found.severity == Severity::Error { 1 } else { 2 },
                    "source": "fxrun",
                    "message": found.hints.iter().fold(place + &found.message, |all, hint| all + "\n" + hint),
                })
            };
            published(uri, found.iter().map(entry).collect())
        };
        self.documents.iter_mut().map(check).collect()
    }

    fn answer(&mut self, method: &str, params: &Value) -> Option<Value> {
        let document =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.get(uri)).filter(|document| document.is_scene());
        let offset = |document: &Document| document.offset(&params["position"]);
        Some(match method {
            "textDocument/completion" => document.map_or(json!([]), |document| complete::complete(document, offset(document)).into()),
            "textDocument/hover" => document.and_then(|document| complete::hover(document, offset(document))).into(),
            "textDocument/documentColor" => document.map_or(json!([]), |document| colors::swatches(document).into()),
            "textDocument/colorPresentation" => json!([{"label": colors::presentation(&params["color"])}]),
            _ => return None,
        })
    }
}
