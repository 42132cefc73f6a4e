//! Copies the tools' own WGSL functions into a user's module, each when it is first called.

use std::collections::HashMap;
use std::mem;
use std::sync::LazyLock;

use naga::{Block, Expression, Function, GlobalVariable, Handle, Module, Span, Statement, Type, TypeInner};

use super::{Code, FunctionId, children_mut, constants};
use crate::shader::inspect::library_source;

static LIBRARY: LazyLock<Module> =
    LazyLock::new(|| naga::front::wgsl::parse_str(&library_source()).expect("the tools' own WGSL is valid"));

/// A module that is being instrumented.
pub struct Rewriter {
    pub module: Module,
    /// The copies made so far, by their handles in the library.
    functions: HashMap<Handle<Function>, Handle<Function>>,
    globals: HashMap<Handle<GlobalVariable>, Handle<GlobalVariable>>,
}

impl Rewriter {
    pub fn new(module: Module) -> Self {
        Self { module, functions: HashMap::new(), globals: HashMap::new() }
    }

    /// Changes one function. What `write` writes outside [`Code::rewrite`] goes at its start.
    pub fn edit(&mut self, id: FunctionId, write: impl FnOnce(&mut Code)) {
        let mut function = mem::take(id.of_mut(&mut self.module));
        Code::prepend(self, &mut function, write);
        *id.of_mut(&mut self.module) = function;
    }

    pub fn helper(&mut self, name: &str) -> Handle<Function> {
        let found = LIBRARY.functions.fetch_if(|function| function.name.as_deref() == Some(name));
        self.import_function(found.expect("the library has the helper"))
    }

    /// The module, with the helpers moved before the functions that call them, as naga requires.
    pub fn finish(mut self) -> Module {
        constants::flatten_in_functions(&mut self);
        let mut is_helper = vec![false; self.module.functions.len()];
        self.functions.values().for_each(|copy| is_helper[copy.index()] = true);
        let mut functions: Vec<_> = self.module.functions.drain().collect();
        functions.sort_by_key(|(handle, ..)| !is_helper[handle.index()]);
        let mut moved = HashMap::new();
        for (old, mut function, span) in functions {
            redirect_calls(&mut function, &mut |callee| moved[&callee]);
            moved.insert(old, self.module.functions.append(function, span));
        }
        redirect_calls(FunctionId::Entry.of_mut(&mut self.module), &mut |callee| moved[&callee]);
        constants::flatten_in_globals(&mut self.module);
        self.module
    }

    fn import_function(&mut self, handle: Handle<Function>) -> Handle<Function> {
        if let Some(copy) = self.functions.get(&handle) {
            return *copy;
        }
        let mut function = LIBRARY.functions[handle].clone();
        redirect_calls(&mut function, &mut |callee| self.import_function(callee));
        let arguments = function.arguments.iter_mut().map(|argument| &mut argument.ty);
        let locals = function.local_variables.iter_mut().map(|(_, local)| &mut local.ty);
        for ty in arguments.chain(locals).chain(function.result.as_mut().map(|result| &mut result.ty)) {
            *ty = self.import_type(*ty);
        }
        for (_, expression) in function.expressions.iter_mut() {
            match expression {
                Expression::ZeroValue(ty) | Expression::Compose { ty, .. } | Expression::AtomicResult { ty, .. } => {
                    *ty = self.import_type(*ty);
                }
                Expression::GlobalVariable(global) => *global = self.import_global(*global),
                _ => {}
            }
        }
        let copy = self.module.functions.append(function, Span::UNDEFINED);
        self.functions.insert(handle, copy);
        copy
    }

    fn import_global(&mut self, handle: Handle<GlobalVariable>) -> Handle<GlobalVariable> {
        let global = &LIBRARY.global_variables[handle];
        let global = GlobalVariable { ty: self.import_type(global.ty), ..global.clone() };
        *self.globals.entry(handle).or_insert_with(|| self.module.global_variables.append(global, Span::UNDEFINED))
    }

    fn import_type(&mut self, handle: Handle<Type>) -> Handle<Type> {
        let mut ty = LIBRARY.types[handle].clone();
        match &mut ty.inner {
            TypeInner::Array { base, .. } => *base = self.import_type(*base),
            TypeInner::Struct { members, .. } => {
                members.iter_mut().for_each(|member| member.ty = self.import_type(member.ty));
            }
            _ => {}
        }
        self.module.types.insert(ty, Span::UNDEFINED)
    }
}

type Redirect<'a> = dyn FnMut(Handle<Function>) -> Handle<Function> + 'a;

fn redirect_calls(function: &mut Function, redirect: &mut Redirect) {
    fn in_block(block: &mut Block, redirect: &mut Redirect) {
        for statement in block.iter_mut() {
            if let Statement::Call { function, .. } = statement {
                *function = redirect(*function);
            }
            children_mut(statement).into_iter().for_each(|child| in_block(child, redirect));
        }
    }
    in_block(&mut function.body, redirect);
    for (_, expression) in function.expressions.iter_mut() {
        if let Expression::CallResult(callee) = expression {
            *callee = redirect(*callee);
        }
    }
}
