foreach(folder codegen divergence inspection lower software threads)
  vx_add_lit_suite(passes.${folder} passes/${folder})
endforeach()
