<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-svmstudio">
    <comment>SVM Studio project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="svmstudio"/>
    <glob pattern="*.svmstudio"/>
    <magic priority="70">
      <match type="string" offset="0" value="PK\003\004">
        <match type="string" offset="30" value="svmstudio-project.json"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
