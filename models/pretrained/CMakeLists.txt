# The server looks for these beside its own folder, and publishes them at its first start.
foreach(name community grid)
  configure_file(${name}.pt ${PROJECT_BINARY_DIR}/share/graphkiln/models/${name}.pt COPYONLY)
endforeach()
