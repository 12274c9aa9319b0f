//! Writes a change to a tree back into its text, touching as few bytes as it can.

use std::ops::Range;

use super::{Field, Kind, Value, parse::written_children};

/// The text of `old`'s source, changed so that it reads as `new`. `new` is `old` after one edit.
pub fn rewrite(old: &Value, new: &Value) -> String {
    let mut writer = Writer { text: &old.span.source.text, splices: Vec::new() };
    writer.value(old, new);
    writer.splices.sort_by_key(|(range, _)| range.start);
    let (mut text, mut copied) = (String::new(), 0);
    for (range, replacement) in writer.splices {
        text.extend([&writer.text[copied..range.start.max(copied)], &replacement]);
        copied = range.end.max(copied);
    }
    text + &writer.text[copied..]
}

struct Writer<'a> {
    text: &'a str,
    splices: Vec<(Range<usize>, String)>,
}

/// The bytes of each field or item.
fn entries(value: &Value) -> Vec<Range<usize>> {
    let is_quoted = usize::from(matches!(value.kind, Kind::Map(_)));
    let mut entries = written_children(value);
    entries.iter_mut().zip(value.fields()).for_each(|(entry, field)| entry.start = field.key_span.range.start - is_quoted);
    entries
}

/// The first comment in text that holds no strings, and what follows it.
fn next_comment(text: &str) -> Option<(&str, &str)> {
    let text = &text[text.find('/')?..];
    let (mut depth, mut end) = (0, 0);
    if text.starts_with("//") {
        return Some(text.split_at(text.find(['\r', '\n']).unwrap_or(text.len())));
    }
    while end < text.len() && (depth > 0 || end == 0) {
        let change = i32::from(text[end..].starts_with("/*")) - i32::from(text[end..].starts_with("*/"));
        (depth, end) = (depth + change, text.ceil_char_boundary(end + if change == 0 { 1 } else { 2 }));
    }
    Some(text.split_at(end))
}

impl<'a> Writer<'a> {
    fn line_end(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// The blanks before `offset` on its line, if there is nothing else.
    fn indent(&self, offset: usize) -> Option<&'a str> {
        Some(&self.text[self.text[..offset].rfind('\n')? + 1..offset]).filter(|before| before.trim().is_empty())
    }

    /// The offset of the first thing from `offset` on that is no blank and no comment.
    fn next_token(&self, offset: usize) -> usize {
        let mut rest = self.text[offset..].trim_start();
        while let Some((_, after)) = next_comment(rest).filter(|_| rest.starts_with('/')) {
            rest = after.trim_start();
        }
        self.text.len() - rest.len()
    }

    fn value(&mut self, old: &Value, new: &Value) {
        let is_alike = std::mem::discriminant(&old.kind) == std::mem::discriminant(&new.kind) && old.name() == new.name();
        let (old_items, new_items) = (old.items(), new.items());
        let gone: Vec<_> = (0..old.fields().len()).filter(|&index| new.get(&old.fields()[index].key).is_none()).collect();
        let added: Vec<_> = new.fields().iter().filter(|field| old.get(&field.key).is_none()).collect();
        let is_container = !matches!(old.kind, Kind::Bool(_) | Kind::Number(_) | Kind::Text(_));
        if old.same_as(new) {
        } else if !is_alike || !is_container || gone.len() + added.len() + old_items.len().abs_diff(new_items.len()) > 1 {
            self.replace(old, new);
        } else if old_items.len() > new_items.len() {
            let removed = old_items.iter().zip(new_items).take_while(|(old, new)| old.span == new.span).count();
            self.remove(old, removed);
            old_items
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != removed)
                .zip(new_items)
                .for_each(|((_, old), new)| self.value(old, new));
        } else {
            old_items.iter().zip(new_items).for_each(|(old, new)| self.value(old, new));
            old.fields().iter().filter_map(|field| Some((&field.value, new.get(&field.key)?))).for_each(|(old, new)| self.value(old, new));
            gone.into_iter().for_each(|index| self.remove(old, index));
            let key = |field: &Field| if matches!(old.kind, Kind::Map(_)) { format!("{:?}", field.key) } else { field.key.clone() };
            let entry = added.first().map(|field| format!("{}: {}", key(field), field.value));
            entry.or(new_items.get(old_items.len()).map(Value::to_string)).into_iter().for_each(|entry| self.append(old, &entry));
        }
    }

    /// Comments inside the old value are kept, in front of the new one.
    fn replace(&mut self, old: &Value, new: &Value) {
        let line = self.text[..old.span.range.start].rsplit('\n').next().unwrap_or_default();
        let line_break = format!("{}{}", self.line_end(), &line[..line.len() - line.trim_start().len()]);
        let mut comments = Vec::new();
        self.comments_in(old, &mut comments);
        let kept: String =
            comments.iter().flat_map(|comment| [*comment, if comment.starts_with("//") { &line_break } else { " " }]).collect();
        self.splices.push((old.span.range.clone(), format!("{kept}{new}")));
    }

    fn comments_in(&self, value: &Value, found: &mut Vec<&'a str>) {
        if matches!(value.kind, Kind::Text(_)) {
            return;
        }
        let children = value.fields().iter().map(|field| &field.value).chain(value.items());
        let mut reached = value.span.range.start;
        for child in children.map(Some).chain([None]) {
            let mut gap = &self.text[reached..child.map_or(value.span.range.end, |child| child.span.range.start)];
            while let Some((comment, after)) = next_comment(gap) {
                found.extend(Some(comment).filter(|comment| comment.len() > 1));
                gap = after;
            }
            if let Some(child) = child {
                self.comments_in(child, found);
                reached = child.span.range.end;
            }
        }
    }

    /// On a line of its own if the last entry has one, and otherwise right after it.
    fn append(&mut self, container: &Value, entry: &str) {
        let end = container.span.range.end;
        let Some(last) = entries(container).pop() else {
            let is_bare = !container.span.text().ends_with([')', ']', '}']);
            return self.splices.push(if is_bare { (end..end, format!("({entry})")) } else { (end - 1..end - 1, entry.into()) });
        };
        let Some(indent) = self.indent(last.start) else { return self.splices.push((last.end..last.end, format!(", {entry}"))) };
        let comma = if self.text[self.next_token(last.end)..].starts_with(',') { "," } else { "" };
        if comma.is_empty() {
            self.splices.push((last.end..last.end, ",".into()));
        }
        let after_comments = self.text[..end - 1].trim_end().len();
        self.splices.push((after_comments..after_comments, format!("{}{indent}{entry}{comma}", self.line_end())));
    }

    fn remove(&mut self, container: &Value, index: usize) {
        let all = entries(container);
        let (mut range, next) = (all[index].clone(), self.next_token(all[index].end));
        let is_blank = |range: Range<usize>| self.text[range].trim_matches([' ', '\t', ',']).is_empty();
        match self.text[next..].starts_with(',') {
            true if is_blank(range.end..next) => range.end = self.text.len() - self.text[next + 1..].trim_start_matches([' ', '\t']).len(),
            true => self.splices.push((next..next + 1, String::new())),
            false if index > 0 && is_blank(all[index - 1].end..range.start) => range.start = all[index - 1].end,
            false => {}
        }
        if let Some(indent) = self.indent(range.start).filter(|_| self.text[range.end..].starts_with(self.line_end())) {
            range = range.start - indent.len()..range.end + self.line_end().len();
        }
        self.splices.push((range, String::new()));
    }
}
