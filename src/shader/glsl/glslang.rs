//! The calls into glslang. It is C++, so they are only ever made in a child process.

use std::ffi::{CStr, CString, c_char};

use glslang_sys::*;
use naga::ShaderStage;

/// SPIR-V with line numbers, or glslang's log.
///
/// No client API is named, so glslang takes each version by its own rules, loose uniforms and all, and builds only
/// that version's tables. The result is not SPIR-V that Vulkan would take; only our lowering reads it.
pub fn compile(stage: ShaderStage, text: &str) -> Result<Vec<u32>, String> {
    let code = CString::new(text).map_err(|error| error.to_string())?;
    let stage = if stage == ShaderStage::Vertex { glslang_stage_t::Vertex } else { glslang_stage_t::Fragment };
    let messages = glslang_messages_t::RELAXED_ERRORS | glslang_messages_t::SUPPRESS_WARNINGS;
    let resources = resources();
    let input = glslang_input_t {
        language: glslang_source_t::GLSL,
        stage,
        client: glslang_client_t::None,
        client_version: glslang_target_client_version_t::OpenGL450,
        target_language: glslang_target_language_t::None,
        target_language_version: glslang_target_language_version_t::SPIRV1_0,
        code: code.as_ptr(),
        default_version: 100,
        default_profile: glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages,
        resource: &resources,
        callbacks: glsl_include_callbacks_t { include_system: None, include_local: None, free_include_result: None },
        callbacks_ctx: std::ptr::null_mut(),
    };
    // SAFETY: `input`, `code` and `resources` outlive the shader, the program is deleted before its shader, and the
    // logs and words are copied while their owners live.
    unsafe {
        let log = |text: *const c_char| CStr::from_ptr(text).to_string_lossy().into_owned();
        glslang_initialize_process();
        let (shader, program) = (glslang_shader_create(&input), glslang_program_create());
        glslang_shader_set_preprocessed_code(shader, code.as_ptr());
        glslang_program_add_shader(program, shader);
        let result = if glslang_shader_parse(shader, &input) == 0 {
            Err(log(glslang_shader_get_info_log(shader)))
        } else if glslang_program_link(program, messages.0) == 0 {
            Err(log(glslang_program_get_info_log(program)))
        } else {
            let mut options =
                glslang_spv_options_t { generate_debug_info: true, disable_optimizer: true, ..std::mem::zeroed() };
            glslang_program_SPIRV_generate_with_options(program, stage, &mut options);
            match glslang_program_SPIRV_get_messages(program) {
                messages if !messages.is_null() && log(messages).contains("Missing functionality") => {
                    Err(log(messages))
                }
                _ => Ok(std::slice::from_raw_parts(
                    glslang_program_SPIRV_get_ptr(program),
                    glslang_program_SPIRV_get_size(program),
                )
                .to_vec()),
            }
        };
        glslang_program_delete(program);
        glslang_shader_delete(shader);
        result
    }
}

/// The values of `gl_MaxDrawBuffers` and its kin.
fn resources() -> glslang_resource_t {
    glslang_resource_t {
        max_lights: 8,
        max_clip_planes: 8,
        max_clip_distances: 8,
        max_cull_distances: 8,
        max_combined_clip_and_cull_distances: 8,
        max_texture_units: 8,
        max_texture_coords: 8,
        max_draw_buffers: 8,
        max_samples: 4,
        max_atomic_counter_bindings: 8,
        max_vertex_attribs: 16,
        max_texture_image_units: 16,
        max_vertex_texture_image_units: 16,
        max_combined_texture_image_units: 80,
        max_varying_vectors: 15,
        max_vertex_output_vectors: 16,
        max_fragment_input_vectors: 15,
        max_varying_floats: 60,
        max_varying_components: 60,
        max_vertex_uniform_vectors: 4096,
        max_fragment_uniform_vectors: 4096,
        max_vertex_uniform_components: 16384,
        max_fragment_uniform_components: 16384,
        min_program_texel_offset: -8,
        max_program_texel_offset: 7,
        __bindgen_anon_1: glslang_resource_s__bindgen_ty_1 { max_dual_source_draw_buffers_ext: 1 },
        limits: glslang_limits_t::default(),
        // SAFETY: the rest are integers, about stages that we do not have.
        ..unsafe { std::mem::zeroed() }
    }
}
