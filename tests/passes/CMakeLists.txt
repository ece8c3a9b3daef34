foreach(folder codegen divergence inspection lower products software threads)
  vx_add_lit_suite(passes.${folder} passes/${folder})
endforeach()
