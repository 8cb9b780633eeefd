//! Shows what lies at each byte of a module's blocks, padding included.

use super::table::{join, or, table, when};
use spvx::reflect::{Length, Member, Reflection, TypeIndex, TypeKind};
use std::collections::HashSet;

/// Each block, and after it each structure that it holds or points to, once.
pub fn describe(module: &Reflection) -> String {
    let entries = module.entry_points.iter();
    let others =
        entries.flat_map(|entry| entry.heap_uses.iter().filter_map(|used| used.block).chain(entry.shader_record));
    let blocks = module.bindings.iter().filter_map(|binding| binding.block).chain(others).map(|block| block.ty);
    let mut pending: Vec<_> = blocks.chain(module.push_blocks.iter().map(|block| block.ty)).rev().collect();
    let (blocks, mut seen, mut text) = (pending.iter().copied().collect::<HashSet<_>>(), HashSet::new(), String::new());
    while let Some(ty) = pending.pop() {
        match &module[ty].kind {
            _ if !seen.insert(ty) => {}
            TypeKind::Array { element: inner, .. } | TypeKind::Pointer { pointee: Some(inner), .. } => {
                pending.push(*inner)
            }
            TypeKind::Struct { members, .. } => {
                text += &structure(module, ty, if blocks.contains(&ty) { "Block" } else { "Structure" });
                pending.extend(members.iter().rev().map(|member| member.ty));
            }
            _ => {}
        }
    }
    text
}

fn structure(module: &Reflection, ty: TypeIndex, kind: &str) -> String {
    let mut members: Vec<&Member> = module.members(ty).iter().collect();
    members.sort_by_key(|member| member.offset);
    let (mut rows, mut end, mut tail) = (Vec::new(), Some(0), String::new());
    for member in members {
        let gap = member.offset.zip(end).filter(|(offset, end)| offset > end);
        rows.extend(gap.map(|(offset, end)| {
            [end.to_string(), (offset - end).to_string(), "(padding)".into(), "".into(), "".into()]
        }));
        let mut size = or(member.size, "?");
        if let TypeKind::Array { length: Length::Unbounded, stride, .. } = module[member.ty].kind {
            (size, tail) = ("...".into(), format!(", then {} for each element", or(stride, "?")));
        }
        let overlap =
            when(member.offset.zip(end).is_some_and(|(offset, end)| offset < end), "starts within the member above");
        let notes = join(notes(module, member).chain(overlap));
        rows.push([or(member.offset, "?"), size, member.name.to_string(), module.type_name(member.ty), notes]);
        end = member.offset.zip(member.size).map(|(offset, size)| offset.saturating_add(size).max(end.unwrap_or(0)));
    }
    let title = format!("{kind} {}: {} bytes{tail}", module.type_name(ty), or(module[ty].size, "?"));
    table(&title, ["offset", "size", "member", "type", ""], rows)
}

fn notes(module: &Reflection, member: &Member) -> impl Iterator<Item = String> {
    let stride = |what: &str, stride: u64, filled: Option<u64>| match filled.filter(|&filled| filled < stride) {
        Some(filled) => format!("{what} {stride} ({} of padding)", stride - filled),
        None => format!("{what} {stride}"),
    };
    let array = match module[member.ty].kind {
        TypeKind::Array { element, stride: Some(bytes), .. } => {
            Some(stride("stride", bytes, module[element].size.filter(|_| member.matrix.is_none())))
        }
        _ => None,
    };
    let matrix = match (member.matrix, &module[module.without_arrays(member.ty)].kind) {
        (Some(layout), &TypeKind::Matrix { component, columns, rows }) => {
            let (what, lanes) = if layout.row_major { ("row stride", columns) } else { ("column stride", rows) };
            Some(stride(what, layout.stride.into(), Some(u64::from(component.size()) * u64::from(lanes))))
        }
        _ => None,
    };
    [array, matrix, when(!member.is_writable, "read-only"), when(!member.is_readable, "write-only")]
        .into_iter()
        .flatten()
}
