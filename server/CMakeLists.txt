find_package(CLI11 CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)

graphkiln_library(system
  SOURCES system/child_process.cc system/file.cc system/resources.cc system/text.cc
  DEPS graphkiln::graph absl::random_random
  PRIVATE_DEPS utf8_range::utf8_validity)

graphkiln_library(metrics
  SOURCES metrics.cc
  PRIVATE_DEPS graphkiln::system prometheus-cpp::pull)

graphkiln_library(store
  SOURCES store/datasets.cc store/job_folder.cc store/model_registry.cc store/records.cc
    store/staging.cc store/store.cc store/versioned_folder.cc
  DEPS graphkiln::graph graphkiln::metrics graphkiln::system)

graphkiln_library(workers
  SOURCES workers/evaluation_task.cc workers/executor.cc workers/generator_tasks.cc workers/pool.cc
  DEPS graphkiln::evaluation graphkiln::graph graphkiln::metrics)
