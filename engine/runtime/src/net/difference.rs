//! Says where two snapshots differ. It walks their `serde` description, so it knows every field.

use std::collections::BTreeMap;

use bartizan_sim::Snapshot;
use rmpv::Value;

const MOST_LINES: usize = 20;
const LONGEST_VALUE: usize = 100;

fn tree(snapshot: &Snapshot) -> Value {
    let bytes = rmp_serde::to_vec_named(snapshot).unwrap_or_default();
    rmpv::decode::read_value(&mut &bytes[..]).unwrap_or(Value::Nil)
}

fn entries(value: &Value) -> &[(Value, Value)] {
    value.as_map().map_or(&[], Vec::as_slice)
}

fn fixed_point(value: &Value) -> Option<f64> {
    Some(value["bits"].as_i64()? as f64 / (1_u64 << 32) as f64)
}

fn shown(value: &Value) -> String {
    match (value, fixed_point(value)) {
        (_, Some(number)) => number.to_string(),
        (Value::Nil, _) => "nothing".to_owned(),
        _ => value.to_string().chars().take(LONGEST_VALUE).collect(),
    }
}

/// The path to the first value that differs, with what each side has there.
fn first(path: &str, host: &Value, guest: &Value) -> Option<String> {
    let deeper = match (host, guest) {
        _ if host == guest => return None,
        _ if fixed_point(host).is_some() => None,
        (Value::Map(a), Value::Map(b)) => {
            a.iter().zip(b).find(|(a, b)| a != b).and_then(|(a, b)| {
                let key =
                    a.0.as_str()
                        .map_or_else(|| format!("[{}]", shown(&a.0)), |it| format!(".{it}"));
                (a.0 == b.0).then(|| first(&format!("{path}{key}"), &a.1, &b.1))?
            })
        }
        (Value::Array(a), Value::Array(b)) => (0..a.len().max(b.len()))
            .find(|&index| a.get(index) != b.get(index))
            .and_then(|index| first(&format!("{path}[{index}]"), &host[index], &guest[index])),
        _ => None,
    };
    deeper.or_else(|| {
        Some(format!("{path}: {} at the host, {} at the guest", shown(host), shown(guest)))
    })
}

/// Each entity's components, by its slot and their place in the state's list.
fn components(tree: &Value) -> BTreeMap<(u64, usize), (&str, &Value)> {
    let columns = entries(&tree["components"]).iter().enumerate();
    let cells = columns.flat_map(|(place, (name, column))| {
        let rows = column.as_array().into_iter().flatten();
        rows.filter_map(move |row| Some(((row[0].as_u64()?, place), (name.as_str()?, &row[1]))))
    });
    cells.collect()
}

/// A line for each of the first fields that differ: those of entities, and then the rest.
pub(super) fn between(host: &Snapshot, guest: &Snapshot) -> Vec<String> {
    let [host, guest] = [host, guest].map(tree);
    let sides = [&host, &guest].map(components);
    let mut all = sides[1].clone();
    all.extend(&sides[0]);
    let of_entities = all.iter().filter_map(|(key, (name, _))| {
        let [a, b] = sides.each_ref().map(|side| side.get(key).map_or(&Value::Nil, |it| it.1));
        let line = first(name, a, b)?;
        let identity = all.get(&(key.0, 0)).map_or(&Value::Nil, |it| it.1);
        let kind =
            identity["kind"].as_u64().map(|it| &host["names"]["tables"]["KindId"][it as usize]);
        let kind = kind.and_then(Value::as_str).unwrap_or("an entity");
        Some(format!("entity {} ({kind} of player {}), {line}", key.0, shown(&identity["owner"])))
    });
    let globals = entries(&host["globals"]).iter().zip(entries(&guest["globals"]));
    let globals = globals.filter_map(|(a, b)| first(a.0.as_str()?, &a.1, &b.1));
    let others =
        ["progress", "names"].into_iter().filter_map(|it| first(it, &host[it], &guest[it]));
    of_entities.chain(globals).chain(others).take(MOST_LINES).collect()
}
