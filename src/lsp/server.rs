//! Keeps the open documents, and hands each message to the code that deals with it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use lsp_server::{ErrorCode, Notification, Request, Response};
use lsp_types::{
    ColorProviderCapability, CompletionOptions, InitializeResult, OneOf, PublishDiagnosticsParams,
    RenameOptions, ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
    Uri,
    notification::{
        DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
        Notification as NotificationType, PublishDiagnostics,
    },
    request::{
        ColorPresentationRequest, Completion, DocumentColor, Formatting, GotoDefinition,
        HoverRequest, PrepareRenameRequest, Rename, Request as RequestType,
    },
};
use serde::de::DeserializeOwned;

use super::{document::EditorDocument, editing, files::Files, reports, uri};
use crate::{
    Diagnostic,
    language::{OpenFile, colors, complete, hover},
};

/// A check waits for such a pause in the typing, so that completion never queues behind one.
const TYPING_PAUSE: Duration = Duration::from_millis(30);
/// How often the files that open scenes use are looked at on disk. Not every editor reports changes
/// to them.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

pub fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let triggers = ["(", "\"", "[", "{"].map(String::from).into();
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(triggers),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        color_provider: Some(ColorProviderCapability::Simple(true)),
        ..Default::default()
    };
    let server_info = ServerInfo {
        name: "fxrun".into(),
        version: Some(env!("CARGO_PKG_VERSION").into()),
    };
    InitializeResult {
        capabilities,
        server_info: Some(server_info),
    }
}

#[derive(Default)]
pub struct LanguageServer {
    /// By path, since one file's URI has many spellings.
    documents: BTreeMap<PathBuf, EditorDocument>,
    files: Arc<Files>,
    /// Whether a document has changed since the last check.
    is_stale: bool,
    /// The files that the last check spoke of. The editor shows a report until it is withdrawn.
    reported: BTreeSet<String>,
}

impl LanguageServer {
    /// How long to wait for a message before [`Self::check_if_stale`].
    pub fn pause(&self) -> Duration {
        if self.is_stale {
            TYPING_PAUSE
        } else {
            DISK_INTERVAL
        }
    }

    pub fn take_in(&mut self, news: Notification) {
        let method = news.method.clone();
        if let Err(error) = self.update_documents(news) {
            eprintln!("cannot read {method}: {error}");
        }
    }

    fn update_documents(&mut self, mut news: Notification) -> serde_json::Result<()> {
        match news.method.as_str() {
            DidOpenTextDocument::METHOD => {
                // Nothing here depends on these two, so a simple client may leave them out.
                if let Some(document) = news
                    .params
                    .get_mut("textDocument")
                    .and_then(|document| document.as_object_mut())
                {
                    document.entry("languageId").or_insert("ron".into());
                    document.entry("version").or_insert(0.into());
                }
                let opened = params_of::<DidOpenTextDocument>(news)?.text_document;
                self.documents.insert(
                    uri::to_path(&opened.uri),
                    EditorDocument::new(opened, &self.files),
                );
            }
            DidChangeTextDocument::METHOD => {
                let changed = params_of::<DidChangeTextDocument>(news)?;
                if let Some(document) = self
                    .documents
                    .get_mut(&uri::to_path(&changed.text_document.uri))
                {
                    document.change(changed);
                }
            }
            DidCloseTextDocument::METHOD => {
                let closed = params_of::<DidCloseTextDocument>(news)?.text_document;
                self.documents.remove(&uri::to_path(&closed.uri));
            }
            DidSaveTextDocument::METHOD => {}
            _ => return Ok(()),
        }
        self.files.set_open(
            self.documents
                .values()
                .map(|document| &document.file.text.source),
        );
        self.is_stale = true;
        Ok(())
    }

    /// Checks every open document against the others as they stand in the editor, saved or not.
    pub fn check_if_stale(&mut self) -> Vec<Notification> {
        if !self.is_stale && !self.files.changed_on_disk() {
            return Vec::new();
        }
        self.is_stale = false;
        self.files.forget_disk();
        let found = reports::check(&mut self.documents);
        let earlier = std::mem::replace(&mut self.reported, found.keys().cloned().collect());
        // These go first, since one may be another spelling of a URI that still has reports.
        let withdrawn = earlier
            .difference(&self.reported)
            .map(|uri| (uri.clone(), Vec::new()));
        let publish = |(uri, diagnostics): (String, _)| {
            let uri: Uri = uri.parse().ok()?;
            let version = self.document(&uri).map(|document| document.version);
            Some(Notification::new(
                PublishDiagnostics::METHOD.into(),
                PublishDiagnosticsParams {
                    uri,
                    diagnostics,
                    version,
                },
            ))
        };
        withdrawn.chain(found).filter_map(publish).collect()
    }

    pub fn answer(&self, request: Request) -> Response {
        match request.method.as_str() {
            Completion::METHOD => reply::<Completion>(request, |params| {
                let asked = params.text_document_position;
                let items = self
                    .document(&asked.text_document.uri)
                    .and_then(|document| complete::complete(&document.file, asked.position));
                Some(items.unwrap_or_default().into())
            }),
            HoverRequest::METHOD => reply::<HoverRequest>(request, |params| {
                let asked = params.text_document_position_params;
                hover::hover(self.scene(&asked.text_document.uri)?, asked.position)
            }),
            DocumentColor::METHOD => reply::<DocumentColor>(request, |params| {
                self.scene(&params.text_document.uri)
                    .map(colors::swatches)
                    .unwrap_or_default()
            }),
            ColorPresentationRequest::METHOD => {
                reply::<ColorPresentationRequest>(request, |params| {
                    vec![colors::presentation(params.color, params.range)]
                })
            }
            GotoDefinition::METHOD => reply::<GotoDefinition>(request, |params| {
                let asked = params.text_document_position_params;
                editing::definition(self.scene(&asked.text_document.uri)?, asked.position)
            }),
            PrepareRenameRequest::METHOD => reply::<PrepareRenameRequest>(request, |asked| {
                editing::prepare_rename(self.scene(&asked.text_document.uri)?, asked.position)
            }),
            Rename::METHOD => try_reply::<Rename>(request, |params| {
                let scene = self.scene(&params.text_document_position.text_document.uri);
                scene
                    .map(|scene| editing::rename(scene, params))
                    .transpose()
            }),
            Formatting::METHOD => reply::<Formatting>(request, |params| {
                editing::format(self.scene(&params.text_document.uri)?)
            }),
            other => Response::new_err(
                request.id,
                ErrorCode::MethodNotFound as i32,
                format!("{other} is not supported"),
            ),
        }
    }

    fn document(&self, uri: &Uri) -> Option<&EditorDocument> {
        self.documents.get(&uri::to_path(uri))
    }

    fn scene(&self, uri: &Uri) -> Option<&OpenFile> {
        let file = &self.document(uri)?.file;
        file.is_scene().then_some(file)
    }
}

fn typed<P: DeserializeOwned>(mut params: serde_json::Value) -> serde_json::Result<P> {
    if let Some(serde_json::Value::String(uri)) = params.pointer_mut("/textDocument/uri") {
        *uri = uri::escaped(uri);
    }
    serde_json::from_value(params)
}

fn params_of<N: NotificationType>(news: Notification) -> serde_json::Result<N::Params> {
    typed(news.params)
}

fn reply<R: RequestType>(
    request: Request,
    answer: impl FnOnce(R::Params) -> R::Result,
) -> Response {
    try_reply::<R>(request, |params| Ok(answer(params)))
}

fn try_reply<R: RequestType>(
    request: Request,
    answer: impl FnOnce(R::Params) -> Result<R::Result, Diagnostic>,
) -> Response {
    let (code, message) = match typed(request.params).map(answer) {
        Ok(Ok(result)) => return Response::new_ok(request.id, result),
        Ok(Err(refusal)) => (ErrorCode::RequestFailed, refusal.message),
        Err(error) => (ErrorCode::InvalidParams, error.to_string()),
    };
    Response::new_err(request.id, code as i32, message)
}
