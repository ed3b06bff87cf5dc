//! Makes the client's module compress better, without changing what it does.
//!
//! Rust makes many near copies of each generic function, and wasm-bindgen orders functions by size.
//! Gzip only looks 32 kB back, so it finds few of the likenesses. Here they are ordered by name,
//! which puts the copies side by side, and those that are exactly alike become one.

use std::{collections::HashMap, convert::Infallible};

use wasm_encoder::{
    CodeSection, FunctionSection, ImportSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionBody, FunctionSectionReader,
    ImportSectionReader, KnownCustom, Name, Parser, Payload, TypeRef,
};

use crate::glue::Renames;

/// Functions that call different copies of one function are found alike in the pass after those are.
const MERGING_PASSES: usize = 4;

type Result<T> = std::result::Result<T, Error<Infallible>>;

/// Functions are numbered as in the module that was read, but without its imports.
#[derive(Default)]
struct Arrangement<'a> {
    imports: u32,
    renames: Renames<'a>,
    types: Vec<u32>,
    bodies: Vec<FunctionBody<'a>>,
    names: Vec<&'a str>,
    /// The functions that are written, in their new order.
    kept: Vec<usize>,
    /// Each function's place in that order, or its twin's.
    places: Vec<u32>,
}

/// The result has no names, nor any other custom section.
pub(crate) fn arranged(wasm: &[u8], renames: Renames) -> Result<Vec<u8>> {
    let mut arrangement = Arrangement { renames, ..Arrangement::read(wasm)? };
    for _ in 0..MERGING_PASSES {
        arrangement.merge_twins()?;
    }
    let mut module = Module::new();
    arrangement.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

impl<'a> Arrangement<'a> {
    fn read(wasm: &'a [u8]) -> Result<Self> {
        let mut all = Self::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        all.imports += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::FunctionSection(types) => {
                    all.types = types.into_iter().collect::<wasmparser::Result<_>>()?;
                    all.names = vec![""; all.types.len()];
                }
                Payload::CodeSectionEntry(body) => all.bodies.push(body),
                Payload::CustomSection(section) => all.read_names(&section)?,
                _ => {}
            }
        }
        all.kept = (0..all.bodies.len()).collect();
        // A name ends in a hash, which says nothing of how alike two copies are. Their lengths do.
        let stem = |name: &'a str| name.rsplit_once("::h").map_or(name, |(stem, _)| stem);
        all.kept.sort_by_key(|&it| (stem(all.names[it]), all.bodies[it].as_bytes().len()));
        all.places = vec![0; all.kept.len()];
        for (place, &function) in (0..).zip(&all.kept) {
            all.places[function] = place;
        }
        Ok(all)
    }

    fn read_names(&mut self, section: &CustomSectionReader<'a>) -> Result<()> {
        let KnownCustom::Name(lists) = section.as_known() else { return Ok(()) };
        for list in lists {
            let Name::Function(functions) = list? else { continue };
            for naming in functions {
                let naming = naming?;
                if let Some(function) = naming.index.checked_sub(self.imports) {
                    self.names[function as usize] = naming.name;
                }
            }
        }
        Ok(())
    }

    /// A function pointer is a place in the table, so twins still have addresses of their own.
    fn merge_twins(&mut self) -> Result<()> {
        let (mut seen, mut moved) = (HashMap::new(), Vec::new());
        for function in std::mem::take(&mut self.kept) {
            let mut code = CodeSection::new();
            self.parse_function_body(&mut code, self.bodies[function].clone())?;
            let mut bytes = Vec::new();
            wasm_encoder::Encode::encode(&code, &mut bytes);
            moved.push(*seen.entry((self.types[function], bytes)).or_insert_with(|| {
                self.kept.push(function);
                self.kept.len() as u32 - 1
            }));
        }
        for place in &mut self.places {
            *place = moved[*place as usize];
        }
        Ok(())
    }
}

impl Reencode for Arrangement<'_> {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32> {
        let own = index.checked_sub(self.imports);
        Ok(own.map_or(index, |function| self.imports + self.places[function as usize]))
    }

    fn parse_import_section(
        &mut self,
        section: &mut ImportSection,
        imports: ImportSectionReader<'_>,
    ) -> Result<()> {
        for import in imports.into_imports() {
            let import = import?;
            let kind = self.entity_type(import.ty)?;
            let name = self.renames.get(import.name).map_or(import.name, String::as_str);
            section.import(import.module, name, kind);
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        section: &mut FunctionSection,
        _: FunctionSectionReader<'_>,
    ) -> Result<()> {
        for &function in &self.kept {
            section.function(self.types[function]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        _: CodeSectionReader<'_>,
    ) -> Result<()> {
        for function in self.kept.clone() {
            self.parse_function_body(code, self.bodies[function].clone())?;
        }
        Ok(())
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader<'_>) -> Result<()> {
        Ok(())
    }
}
