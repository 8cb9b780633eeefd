//! Pairs each import with its definition, and checks that they agree.

use super::join::Joined;
use super::{LinkError, LinkOptions, Replacements, Result, equal, replaced};
use crate::analysis::Analysis;
use crate::binary::{LiteralString, Module};
use crate::spirv::{Decoration, Id, LinkageType, Op};
use crate::text::Names;
use hashbrown::{HashMap, HashSet};

/// A symbol, the id that gives way, and its definition.
pub type Pair<'m> = (LiteralString<'m>, Id, Id);

pub fn pair<'m>(
    joined: &'m Joined,
    analysis: &Analysis,
    options: &LinkOptions,
    replacements: &mut Replacements,
) -> Result<Vec<Pair<'m>>> {
    let module = &joined.module;
    let (mut definitions, mut imports, mut pairs) = (HashMap::new(), Vec::new(), Vec::new());
    for linkage in module.decorations().filter(|annotation| annotation.decoration == Decoration::LinkageAttributes) {
        let (id, name) = (linkage.target, LiteralString::read(linkage.operands).unwrap_or_default());
        let (op, kind) = (module.def(id).op(), LinkageType(linkage.operands.last().copied().unwrap_or(0)));
        if op != Op::Function && !op.is_variable() {
            let cause = format!("the symbol `{name}` is an {op}, and neither a function nor a variable");
            return Err(LinkError::Input { file: joined.file(id), cause });
        } else if kind == LinkageType::Import {
            // The device defines a built-in.
            imports.extend((!analysis.decorations.has(id, Decoration::BuiltIn)).then_some((name, id)));
            continue;
        }
        match *definitions.entry(name.bytes()).or_insert((id, kind)) {
            (first, _) if first == id => {}
            (first, first_kind) if first_kind == kind && kind != LinkageType::Export => pairs.push((name, id, first)),
            (first, _) => {
                return Err(LinkError::Doubled {
                    symbol: name.text().into_owned(),
                    files: [first, id].map(|id| joined.file(id)),
                });
            }
        }
    }
    let mut missing = Vec::new();
    for (name, id) in imports {
        match definitions.get(&name.bytes()) {
            Some(&(definition, _)) => pairs.extend((definition != id).then_some((name, id, definition))),
            None => missing.push((name.text().into_owned(), joined.file(id))),
        }
    }
    if !missing.is_empty() && !options.allow_partial_linkage {
        missing.sort_by(|a, b| a.0.cmp(&b.0));
        missing.dedup();
        let files = |rows: &[(String, String)]| (rows[0].0.clone(), rows.iter().map(|row| row.1.clone()).collect());
        return Err(LinkError::Missing { symbols: missing.chunk_by(|a, b| a.0 == b.0).map(files).collect() });
    }
    pairs.iter().for_each(|&(_, id, definition)| replacements.set(id, definition));
    Ok(pairs)
}

/// Gives the imported functions whose arguments must be cast.
pub fn check(
    joined: &Joined,
    analysis: &Analysis,
    pairs: &[Pair],
    options: &LinkOptions,
    replacements: &Replacements,
) -> Result<HashSet<Id>> {
    let module = &joined.module;
    let type_of = |id| {
        let definition = module.def(id);
        replaced(replacements, definition.id(if definition.op() == Op::Function { 4 } else { 1 }))
    };
    let is_castable = |(one, other): (Id, Id)| {
        let storage = |ty| analysis.ty(ty).storage();
        replaced(replacements, one) == replaced(replacements, other)
            || storage(one).is_some() && storage(one) == storage(other)
    };
    let decorations = |id| {
        let is_compared = |decoration| !matches!(decoration, Decoration::LinkageAttributes | Decoration::FuncParamAttr);
        equal::decorations(analysis, id, is_compared, |id| replaced(replacements, id))
    };
    let mut casts = HashSet::new();
    for &(name, id, definition) in pairs {
        let mismatch = |difference| LinkError::Mismatched {
            symbol: name.text().into_owned(),
            files: [id, definition].map(|id| joined.file(id)),
            difference,
        };
        let (own, defined) = (module.def(type_of(id)), module.def(type_of(definition)));
        if own.id(1) != defined.id(1) {
            let may_cast = options.allow_pointer_mismatch
                && (own.op(), defined.op(), own.word_count())
                    == (Op::TypeFunction, Op::TypeFunction, defined.word_count())
                && replaced(replacements, own.id(2)) == replaced(replacements, defined.id(2))
                && own.ids_from(3).zip(defined.ids_from(3)).all(is_castable);
            if !may_cast {
                let names = Names::new(module);
                let [own, defined] = [own, defined].map(|ty| describe(module, &names, ty.id(1)));
                return Err(mismatch(format!("its type is {own}, and that of the definition is {defined}")));
            }
            casts.insert(id);
        }
        let (own, defined) = (decorations(id)?, decorations(definition)?);
        let lone = |these: &[Vec<u32>], those: &[Vec<u32>]| {
            these.iter().find(|words| !those.contains(words)).map(|words| Decoration(words[1]))
        };
        if let Some(decoration) = lone(&own, &defined).or(lone(&defined, &own)) {
            return Err(mismatch(format!("they differ in the decoration {decoration}")));
        }
    }
    Ok(casts)
}

fn describe(module: &Module, names: &Names, ty: Id) -> String {
    let (declaration, name) = (module.def(ty), |id| format!("%{}", names.get(id)));
    match declaration.op() {
        Op::TypeFunction => {
            format!("{}({})", name(declaration.id(2)), declaration.ids_from(3).map(name).collect::<Vec<_>>().join(", "))
        }
        _ => name(ty),
    }
}
