<?xml version="1.0" encoding="UTF-8"?>
<!--
  A fault tree in Open-PSA format: how can a server room lose its cooling?
  It needs power, from the grid or the generator, and two of its three chillers.
  Chillers A and B share a water pump, which makes that pump a single point of failure.

    go run ./cmd/tmsctl solve examples/cooling.xml

  prints the minimal cut sets of the top gate and its exact probability.
-->
<opsa-mef>
  <define-fault-tree name="cooling">
    <define-gate name="no_cooling">
      <or>
        <gate name="no_power"/>
        <gate name="too_few_chillers"/>
      </or>
    </define-gate>
    <define-gate name="no_power">
      <and>
        <basic-event name="grid"/>
        <basic-event name="generator"/>
      </and>
    </define-gate>
    <define-gate name="too_few_chillers">
      <atleast min="2">
        <gate name="a_stopped"/>
        <gate name="b_stopped"/>
        <basic-event name="chiller_c"/>
      </atleast>
    </define-gate>
    <define-gate name="a_stopped">
      <or>
        <basic-event name="chiller_a"/>
        <basic-event name="pump"/>
      </or>
    </define-gate>
    <define-gate name="b_stopped">
      <or>
        <basic-event name="chiller_b"/>
        <basic-event name="pump"/>
      </or>
    </define-gate>
  </define-fault-tree>
  <model-data>
    <define-basic-event name="grid"><float value="0.05"/></define-basic-event>
    <define-basic-event name="generator"><float value="0.1"/></define-basic-event>
    <define-basic-event name="pump"><float value="0.01"/></define-basic-event>
    <define-basic-event name="chiller_a"><float value="0.02"/></define-basic-event>
    <define-basic-event name="chiller_b"><float value="0.02"/></define-basic-event>
    <define-basic-event name="chiller_c"><float value="0.02"/></define-basic-event>
  </model-data>
</opsa-mef>
