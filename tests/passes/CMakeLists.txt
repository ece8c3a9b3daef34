foreach(folder codegen divergence lower threads)
  vx_add_lit_suite(passes.${folder} passes/${folder})
endforeach()
