//! Gives a stripped or translated module's reflection the names of another build of the same source.

use itertools::Itertools;

use super::members::{Block, Member};
use super::reflect::Reflection;
use super::resources::Variable;
use super::varyings::Varying;

impl Reflection {
    /// Whether a flag such as `-O` or `-g0` has removed the names that a case may use.
    pub fn is_stripped(&self) -> bool {
        if self.textures().next().is_some() {
            return self.textures().any(|texture| texture.name.is_none());
        }
        let blocks = self.variables.iter().filter_map(|it| it.block.as_ref()).chain(&self.push_constants);
        self.inputs.iter().any(|input| input.name.is_empty()) || blocks.flat_map(|it| &it.members).any(is_nameless)
    }

    /// Names what has no name after the thing that `named` has in the same place.
    pub fn take_names_from(&mut self, named: &Self) {
        for variable in &mut self.variables {
            let place = |it: &Variable| (it.slot, it.kind, it.used);
            let Ok(same) = named.variables.iter().filter(|it| place(it) == place(variable)).exactly_one() else {
                continue;
            };
            variable.name = variable.name.take().or_else(|| same.name.clone());
            name_block(&mut variable.block, &same.block, is_nameless);
        }
        name_block(&mut self.push_constants, &named.push_constants, is_nameless);
        for constant in self.spec_constants.iter_mut().filter(|it| it.name.is_none()) {
            constant.name = named.spec_constants.iter().find(|it| it.id == constant.id).and_then(|it| it.name.clone());
        }
        for input in self.inputs.iter_mut().filter(|it| it.name.is_empty()) {
            let place = |it: &Varying| (it.location, it.component, it.numeric);
            if let Some(same) = named.inputs.iter().find(|it| place(it) == place(input)) {
                input.name = same.name.clone();
                input.semantic = input.semantic.take().or_else(|| same.semantic.clone());
            }
        }
    }

    /// Replaces the names that a translator made up for inputs and members with those of the module that it read.
    pub fn rename_after(&mut self, original: &Self) {
        for input in &mut self.inputs {
            // In HLSL the location survives only as the semantic's number.
            let numbered = input.semantic.as_deref().and_then(|it| it.strip_prefix("TEXCOORD")?.parse().ok());
            let place = (numbered.unwrap_or(input.location), input.component, input.numeric);
            if let Some(same) = original.inputs.iter().find(|it| (it.location, it.component, it.numeric) == place) {
                (input.name, input.semantic) = (same.name.clone(), same.semantic.clone());
            }
        }
        for variable in &mut self.variables {
            if let Some(same) = original.variables.iter().find(|it| it.slot == variable.slot) {
                name_block(&mut variable.block, &same.block, |_| true);
            }
        }
        name_block(&mut self.push_constants, &original.push_constants, |_| true);
        self.take_names_from(original);
    }
}

fn is_nameless(member: &Member) -> bool {
    member.name == member.numbered_name()
}

fn name_block(block: &mut Option<Block>, named: &Option<Block>, is_renamed: fn(&Member) -> bool) {
    let (Some(block), Some(named)) = (block, named) else { return };
    block.name = block.name.take().or_else(|| named.name.clone());
    block.instance = block.instance.take().or_else(|| named.instance.clone());
    let by_offset = named.members.iter().into_group_map_by(|member| (member.offset, member.numeric));
    for member in block.members.iter_mut().filter(|member| is_renamed(member)) {
        if let Some([same]) = by_offset.get(&(member.offset, member.numeric)).map(Vec::as_slice) {
            member.name = same.name.clone();
        }
    }
}
