foreach(folder codegen divergence inspection lower threads)
  vx_add_lit_suite(passes.${folder} passes/${folder})
endforeach()
