//! Carries the difference between two trees into a document, and touches nothing else in it.

use toml::Value as Tree;
use toml_edit::{Array, ArrayOfTables, Decor, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value};

/// Tables that get a `[header]` when they are new. Smaller ones read better on one line.
const HEADED: &[&str] = &["shader", "camera", "view", "uniforms", "compare"];

/// The comments of removed keys, until a neighbour takes them.
type Orphans = Vec<String>;

/// `old` is what `document` means now.
pub fn document(document: &mut DocumentMut, old: &Tree, new: &Tree) {
    let mut orphans = Orphans::new();
    change(document.as_item_mut(), "", Some(old), new, &mut orphans);
    let trailing = raw(Some(document.trailing())).to_owned();
    document.set_trailing(orphans.iter().map(|comment| format!("{comment}\n")).collect::<String>() + &trailing);
}

fn change(item: &mut Item, key: &str, old: Option<&Tree>, new: &Tree, orphans: &mut Orphans) {
    if old == Some(new) {
        return;
    }
    let list = |tree| Tree::as_array(tree).map_or(&[][..], Vec::as_slice);
    match (&mut *item, new) {
        (Item::Table(table), Tree::Table(new)) => change_table(table, old, new, orphans),
        (Item::ArrayOfTables(tables), Tree::Array(new)) if !new.is_empty() => {
            change_tables(tables, old.map_or(&[], list), new, orphans);
        }
        (Item::Value(value), _) => change_value(value, old, new, orphans),
        _ => {
            collect_comments(item, orphans);
            *item = new_item(key, new);
        }
    }
}

fn change_table(table: &mut Table, old: Option<&Tree>, new: &toml::Table, orphans: &mut Orphans) {
    let was = |key: &str| old.and_then(|old| old.get(key));
    let keys: Vec<_> = table.iter().map(|(key, _)| key.to_owned()).collect();
    let mut last_line = None;
    for key in keys {
        let mut own = Orphans::new();
        match (was(&key), new.get(&key)) {
            (old, Some(new)) => {
                let (was_line, item) = (table[&key].is_value(), &mut table[&key]);
                change(item, &key, old, new, &mut own);
                if item.is_value() && !was_line {
                    table.key_mut(&key).iter_mut().for_each(|key| key.fmt());
                }
            }
            // It may still hold a default that the user spelled out; that goes with it.
            (Some(_), None) => remove(table, &key, &mut own),
            (None, None) => {}
        }
        if table.get(&key).is_some_and(Item::is_value) {
            last_line = Some(key);
        }
        let has_header = !(table.is_implicit() || table.is_dotted() || table.position() == Some(0));
        match last_line.as_ref().and_then(|key| table.get_mut(key)?.as_value_mut()) {
            Some(value) => append_lines(value.decor_mut(), &own),
            None if has_header => append_lines(table.decor_mut(), &own),
            None => orphans.extend(own),
        }
    }
    for (key, value) in new {
        if !table.contains_key(key) && was(key) != Some(value) {
            let item = if table.is_dotted() { Item::Value(new_value(value)) } else { new_item(key, value) };
            table.insert(key, item);
        }
    }
    // An empty table is only written if it has a header.
    if table.is_empty() {
        table.set_implicit(false);
        table.set_dotted(false);
    }
}

fn change_tables(tables: &mut ArrayOfTables, old: &[Tree], new: &[Tree], orphans: &mut Orphans) {
    // Where tables were removed, the rest are told by content, so that each keeps its own comments.
    let mut old: Vec<_> = old.iter().collect();
    while old.len() > new.len() {
        let first_change = old.iter().zip(new).take_while(|(old, new)| **old == *new).count();
        let index = (first_change..old.len()).find(|&index| !new.contains(old[index])).unwrap_or(first_change);
        old.remove(index);
        collect_comments(&Item::Table(tables.remove(index)), orphans);
    }
    for (index, new) in new.iter().filter_map(Tree::as_table).enumerate() {
        match tables.get_mut(index) {
            Some(table) => change_table(table, old.get(index).copied(), new, orphans),
            None => tables.push(new_table(new)),
        }
    }
}

fn change_value(value: &mut Value, old: Option<&Tree>, new: &Tree, orphans: &mut Orphans) {
    if old == Some(new) {
        return;
    }
    let count = value.as_array_mut().map(|array| leaves(array).len());
    match (&mut *value, new) {
        (Value::InlineTable(table), Tree::Table(new)) => change_inline_table(table, old, new, orphans),
        (Value::Array(array), Tree::Array(new)) if count == Some(new.len()) => {
            for (index, (leaf, new)) in leaves(array).into_iter().zip(new).enumerate() {
                change_value(leaf, old.and_then(|old| old.get(index)), new, orphans);
            }
        }
        _ => {
            let decor = std::mem::take(value.decor_mut());
            collect_value_comments(value, orphans);
            *value = new_value(new);
            *value.decor_mut() = decor;
        }
    }
}

fn change_inline_table(table: &mut InlineTable, old: Option<&Tree>, new: &toml::Table, orphans: &mut Orphans) {
    let was = |key: &str| old.and_then(|old| old.get(key));
    let keys: Vec<_> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys.iter().filter(|key| was(key).is_some() && !new.contains_key(*key)) {
        remove(table, key, orphans);
    }
    for (key, new) in new {
        match table.get_mut(key) {
            Some(value) => change_value(value, was(key), new, orphans),
            None if was(key) != Some(new) => _ = table.insert(key, new_value(new)),
            None => {}
        }
    }
    if table.is_empty() {
        table.set_dotted(false);
    }
    let is_one_line = !table.to_string().trim().contains('\n');
    if is_one_line && !table.iter().map(|(key, _)| key).eq(&keys) {
        table.fmt();
    }
}

/// The elements of a list, through any nesting, which is the user's to choose.
fn leaves(array: &mut Array) -> Vec<&mut Value> {
    let within = |value| match value {
        &mut Value::Array(ref mut inner) => leaves(inner),
        leaf => vec![leaf],
    };
    array.iter_mut().flat_map(within).collect()
}

fn new_item(key: &str, tree: &Tree) -> Item {
    match tree {
        Tree::Table(table) if HEADED.contains(&key) => Item::Table(new_table(table)),
        Tree::Array(list) if list.iter().any(Tree::is_table) && key != "labels" => {
            Item::ArrayOfTables(list.iter().filter_map(Tree::as_table).map(new_table).collect())
        }
        _ => Item::Value(new_value(tree)),
    }
}

fn new_table(table: &toml::Table) -> Table {
    table.iter().map(|(key, tree)| (key, new_item(key, tree))).collect()
}

fn new_value(tree: &Tree) -> Value {
    match tree {
        Tree::Boolean(on) => (*on).into(),
        Tree::Integer(number) => (*number).into(),
        Tree::Float(number) => short_number(*number),
        Tree::String(text) => text.into(),
        Tree::Datetime(date) => (*date).into(),
        Tree::Array(list) => list.iter().map(new_value).collect(),
        Tree::Table(table) => table.iter().map(|(key, tree)| (key, new_value(tree))).collect(),
    }
}

/// With the fewest digits that give the GPU the same number.
fn short_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e10 {
        return (number as i64).into();
    }
    let single = number as f32;
    let short = format!("{single:?}").parse::<Value>().ok();
    let is_same = |short: &Value| f64::from(single) == number && short.as_float().map(|n| n as f32) == Some(single);
    short.filter(is_same).unwrap_or_else(|| number.into())
}

fn remove(table: &mut dyn TableLike, key: &str, orphans: &mut Orphans) {
    table.key(key).iter().for_each(|key| collect_decor(key.leaf_decor(), orphans));
    table.remove(key).iter().for_each(|item| collect_comments(item, orphans));
}

fn collect_comments(item: &Item, orphans: &mut Orphans) {
    let mut table = |table: &Table| {
        collect_decor(table.decor(), orphans);
        collect_entries(table, orphans);
    };
    match item {
        Item::Table(one) => table(one),
        Item::ArrayOfTables(tables) => tables.iter().for_each(table),
        Item::Value(value) => collect_value_comments(value, orphans),
        Item::None => {}
    }
}

fn collect_value_comments(value: &Value, orphans: &mut Orphans) {
    match value {
        Value::Array(array) => {
            array.iter().for_each(|element| collect_value_comments(element, orphans));
            collect_lines(Some(array.trailing()), orphans);
        }
        Value::InlineTable(table) => {
            collect_entries(table, orphans);
            collect_lines(Some(table.trailing()), orphans);
        }
        _ => {}
    }
    collect_decor(value.decor(), orphans);
}

fn collect_entries(table: &dyn TableLike, orphans: &mut Orphans) {
    for (key, item) in table.iter() {
        table.key(key).iter().for_each(|key| collect_decor(key.leaf_decor(), orphans));
        collect_comments(item, orphans);
    }
}

fn collect_decor(decor: &Decor, orphans: &mut Orphans) {
    collect_lines(decor.prefix(), orphans);
    collect_lines(decor.suffix(), orphans);
}

fn collect_lines(text: Option<&RawString>, orphans: &mut Orphans) {
    orphans.extend(raw(text).lines().map(str::trim).filter(|line| line.starts_with('#')).map(str::to_owned));
}

/// Puts `comments` on lines of their own after whatever has this decor.
fn append_lines(decor: &mut Decor, comments: &[String]) {
    for comment in comments {
        decor.set_suffix(format!("{}\n{comment}", raw(decor.suffix())));
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
