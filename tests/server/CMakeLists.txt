graphkiln_test(store_test
  SOURCES store/model_registry_test.cc store/store_test.cc system/resources_test.cc
  DEPS graphkiln::store)

graphkiln_test(workers_test
  SOURCES workers/evaluation_task_test.cc workers/generator_tasks_test.cc workers/pool_test.cc
  DEPS graphkiln::workers)
