{
  global: Agent_OnLoad;
  local: *;
};
