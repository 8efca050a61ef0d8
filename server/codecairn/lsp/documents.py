"""Keeping the index in step with an editor's buffers, and with what it says of the disk."""

from collections.abc import Iterable

from lsprotocol import types

from codecairn.files.text import unix_lines, well_formed
from codecairn.lsp.editor import Editor, real_file
from codecairn.lsp.positions import edited


def did_open(editor: Editor, params: types.DidOpenTextDocumentParams) -> None:
    if file := real_file(params.text_document.uri):
        editor.uris[file] = params.text_document.uri
        editor.projects.set_buffer(file, params.text_document.text)


def did_change(editor: Editor, params: types.DidChangeTextDocumentParams) -> None:
    if (file := real_file(params.text_document.uri)) is None:
        return
    text = editor.projects.buffers.get(file)
    for change in params.content_changes:
        new = unix_lines(well_formed(change.text))
        if not isinstance(change, types.TextDocumentContentChangePartial):
            text = new
        elif text is not None:
            text = edited(text, change.range, new, editor.options.encoding)
    if text is not None:
        editor.uris[file] = params.text_document.uri
        editor.projects.set_buffer(file, text)


def did_save(editor: Editor, params: types.DidSaveTextDocumentParams) -> None:
    if file := real_file(params.text_document.uri):
        editor.projects.save_buffer(file)


def did_close(editor: Editor, params: types.DidCloseTextDocumentParams) -> None:
    if file := real_file(params.text_document.uri):
        editor.uris.pop(file, None)
        editor.projects.close_buffer(file)


def did_change_files(editor: Editor, params: types.DidChangeWatchedFilesParams) -> None:
    _touch(editor, (change.uri for change in params.changes))


def did_create_or_delete(
    editor: Editor, params: types.CreateFilesParams | types.DeleteFilesParams
) -> None:
    _touch(editor, (file.uri for file in params.files))


def did_rename(editor: Editor, params: types.RenameFilesParams) -> None:
    for rename in params.files:
        old, new = real_file(rename.old_uri), real_file(rename.new_uri)
        if old and new and old != new:
            # An editor that keeps a renamed buffer open opens it again under its new name.
            for file in [file for file in editor.projects.buffers if file.is_relative_to(old)]:
                editor.uris.pop(file, None)
                editor.projects.close_buffer(file)
        _touch(editor, [rename.old_uri, rename.new_uri])


def _touch(editor: Editor, uris: Iterable[str]) -> None:
    editor.projects.touch(filter(None, map(real_file, uris)))


NOTIFICATIONS = {
    types.TEXT_DOCUMENT_DID_OPEN: did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: did_change,
    types.TEXT_DOCUMENT_DID_SAVE: did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: did_close,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: did_change_files,
    types.WORKSPACE_DID_CREATE_FILES: did_create_or_delete,
    types.WORKSPACE_DID_DELETE_FILES: did_create_or_delete,
    types.WORKSPACE_DID_RENAME_FILES: did_rename,
}
