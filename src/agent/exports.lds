{
  global: Agent_OnAttach; Agent_OnLoad; JNI_OnLoad; Java_candor_Bridge_bind;
    Java_org_openjdk_jmh_profile_AsyncProfiler_00024JavaApi_execute0;
  local: *;
};
